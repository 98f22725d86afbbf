import { type Client, Refusal } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { NameField } from "../../home/Fields";
import { t } from "../../i18n";
import { mayPlay, ownName, playAs, player } from "../../identity";
import { Form } from "../../ui/Form";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";
import { sendDepartures } from "../leaving/departures";
import { RoomScreen } from "../RoomScreen";

/** Joins a room by its link. A player whom the browser knows goes straight in, so a reload gets its seat back. */
export function JoinPage({ code }: { code: string }) {
  const [name, setName] = useState(ownName());
  const [asking, setAsking] = useState(!name);
  const [roomId, setRoomId] = useState("");
  const [failure, setFailure] = useState<unknown>();
  const input = useRef<HTMLInputElement>(null);

  const join = async (client: Client) => {
    await sendDepartures();
    setRoomId((await client.rooms.joinRoom({ code })).room?.id ?? "");
  };
  const enter = () => {
    setAsking(false);
    setFailure(undefined);
    playAs(name.trim(), join).catch(setFailure);
  };
  useEffect(() => (name && mayPlay() ? enter() : input.current?.focus()), []);

  if (!mayPlay()) return <StatusPage title={t.noGuests}>{t.howToEnter}</StatusPage>;
  if (roomId) return <RoomScreen client={player.client} roomId={roomId} isTable={false} />;
  const nameRefused = failure instanceof Refusal && failure.reason === "NAME_NOT_ALLOWED";
  if (failure && !nameRefused) return <ErrorPage failure={failure} retry={enter} client={player.client} />;
  if (!asking && !nameRefused) return <StatusPage title={t.connecting} />;
  return (
    <StatusPage title={t.invited}>
      <Form class="stack" onSubmit={() => name.trim() && enter()}>
        <NameField name={name} onInput={setName} inputRef={input} />
        {nameRefused && (
          <p class="note bad" role="alert">
            {t.reasons.NAME_NOT_ALLOWED}
          </p>
        )}
        <button type="submit" class="button primary big">
          {t.join}
        </button>
      </Form>
    </StatusPage>
  );
}
