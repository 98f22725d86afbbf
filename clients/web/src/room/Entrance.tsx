import type { Client } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { NameField } from "../home/Fields";
import { t } from "../i18n";
import { mayPlay, ownName, playAs, player } from "../identity";
import { Form } from "../ui/Form";
import { Doorstep, Turned } from "./Doorstep";
import { RoomScreen } from "./RoomScreen";

/** Joins by a link. Someone the browser knows goes straight in, which is also how a refresh gets its seat back. */
export function Entrance({ code }: { code: string }) {
  const [name, setName] = useState(ownName());
  const [asking, setAsking] = useState(!name);
  const [roomId, setRoomId] = useState("");
  const [failure, setFailure] = useState<unknown>();
  const input = useRef<HTMLInputElement>(null);

  const join = async (client: Client) => setRoomId((await client.rooms.joinRoom({ code })).room?.id ?? "");
  const enter = () => {
    setAsking(false);
    setFailure(undefined);
    playAs(name.trim(), join).catch(setFailure);
  };
  useEffect(() => (name && mayPlay() ? enter() : input.current?.focus()), []);

  if (!mayPlay()) return <Doorstep title={t.noGuests}>{t.howToEnter}</Doorstep>;
  if (roomId) return <RoomScreen client={player.client} roomId={roomId} isTable={false} />;
  if (failure) return <Turned failure={failure} retry={enter} />;
  if (!asking) return <Doorstep title={t.connecting} />;
  return (
    <Doorstep title={t.invited}>
      <Form class="stack" onSubmit={() => name.trim() && enter()}>
        <NameField name={name} onInput={setName} inputRef={input} />
        <button type="submit" class="button primary big">
          {t.join}
        </button>
      </Form>
    </Doorstep>
  );
}
