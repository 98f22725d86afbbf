import { type Client, Refusal } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { mayPlay, ownName, player, takeName } from "../../identity";
import { joinByCode } from "../../names/device";
import { NameForm } from "../../names/NameForm";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";
import { sendDepartures } from "../leaving/departures";
import { RoomScreen } from "../RoomScreen";

/** Whether the server would not make a new guest of the stored name, as when the old guest's token has expired. */
function isNameRefused(failure: unknown): boolean {
  if (!(failure instanceof Refusal)) return false;
  return failure.reason === "NAME_NOT_ALLOWED" || failure.metadata.field === "name";
}

/** Joins a room by its link. A player whom the browser knows goes straight in, so a reload gets its seat back. */
export function JoinPage({ code }: { code: string }) {
  const [roomId, setRoomId] = useState("");
  const [asking, setAsking] = useState(!ownName());
  const [failure, setFailure] = useState<unknown>();

  const join = async (client: Client) => {
    await sendDepartures();
    setRoomId((await joinByCode(client, code))?.id ?? "");
  };
  const enter = () => {
    setAsking(false);
    setFailure(undefined);
    player.as(ownName(), join).catch((failure) => (isNameRefused(failure) ? setAsking(true) : setFailure(failure)));
  };
  useEffect(() => void (!asking && mayPlay() && enter()), []);

  if (!mayPlay()) return <StatusPage title={t.noGuests}>{t.howToEnter}</StatusPage>;
  if (roomId) return <RoomScreen client={player.client} roomId={roomId} isTable={false} />;
  if (failure) return <ErrorPage failure={failure} retry={enter} client={player.client} />;
  if (!asking) return <StatusPage title={t.connecting} />;
  return (
    <StatusPage title={t.invited}>
      <NameForm initial={ownName()} button={t.join} onName={(name) => takeName(name).then(enter)} />
    </StatusPage>
  );
}
