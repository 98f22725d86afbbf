import { useState } from "preact/hooks";
import { t } from "../i18n";
import { isPlatformUser, player, takeName } from "../identity";
import { useChannel, useRoom } from "../room/context";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { NameForm } from "./NameForm";
import { SomebodyElse } from "./SomebodyElse";

/** The button beside a guest's own name in a room. A platform's user and a tournament's entrant get none. */
export function Rename() {
  const { client } = useRoom();
  const live = useChannel();
  const [open, setOpen] = useState<"rename" | "switch">();
  if (client !== player.client || isPlatformUser()) return null;
  const close = () => setOpen(undefined);
  const name = live.room?.members.find((member) => member.playerId === live.playerId)?.name ?? "";
  return (
    <>
      <IconButton icon="pencil" label={t.changeName} onClick={() => setOpen("rename")} />
      {open === "rename" && (
        <Dialog title={t.changeName} onClose={close}>
          <NameForm initial={name} button={t.saveName} onName={(typed) => takeName(typed).then(close)} />
          <button type="button" class="button" onClick={() => setOpen("switch")}>
            {t.notYou}
          </button>
        </Dialog>
      )}
      {open === "switch" && <SomebodyElse live={live} onClose={close} />}
    </>
  );
}
