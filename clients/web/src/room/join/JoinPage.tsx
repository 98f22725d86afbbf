import { type Client, Refusal, type Room } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { isNewName, isPlatformUser, mayPlay, ownName, player, takeName } from "../../identity";
import { joinByCode } from "../../names/device";
import { NameForm } from "../../names/NameForm";
import { ownRooms } from "../../names/ownRooms";
import { SomebodyElse } from "../../names/SomebodyElse";
import { isFramed } from "../../page";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";
import { sendDepartures } from "../leaving/departures";
import { RoomScreen } from "../RoomScreen";

/** Whether the server would not make a new guest of the stored name, as when the old guest's token has expired. */
function isNameRefused(failure: unknown): boolean {
  if (!(failure instanceof Refusal)) return false;
  return failure.reason === "NAME_NOT_ALLOWED" || failure.metadata.field === "name";
}

// The app's own links come from pages that have shown the name, and a reload is no new visit.
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
let isFromOutside = navigation?.type === "navigate" && !isFramed;
addEventListener("hashchange", () => {
  isFromOutside = false;
});

/** The room as it is before joining, if the player is already in it. Joining reports any failure. */
async function roomOfMine(code: string): Promise<Room | undefined> {
  await sendDepartures();
  const rooms = player.client.token ? await ownRooms().catch(() => []) : [];
  return rooms.find((room) => room.code === code.toUpperCase());
}

/** Joins a room by its link. A member goes straight back in. A known guest who was sent the link first sees their name. */
export function JoinPage({ code }: { code: string }) {
  const [roomId, setRoomId] = useState("");
  const [before, setBefore] = useState<Room>();
  const [asking, setAsking] = useState(!ownName());
  const [wasRefused, setRefused] = useState(false);
  const [switching, setSwitching] = useState(false);
  const [failure, setFailure] = useState<unknown>();

  const join = async (client: Client) => {
    await sendDepartures();
    setRoomId((await joinByCode(client, code))?.id ?? "");
  };
  const enter = () => {
    setAsking(false);
    setFailure(undefined);
    player.as(ownName(), join).catch((failure) => {
      if (!isNameRefused(failure)) return setFailure(failure);
      setRefused(true);
      setAsking(true);
    });
  };
  const arrive = async () => {
    const room = await roomOfMine(code);
    setBefore(room);
    if (!room && isFromOutside && !isPlatformUser()) setAsking(true);
    else enter();
  };
  useEffect(() => void (!asking && mayPlay() && arrive()), []);

  if (!mayPlay()) return <StatusPage title={t.noGuests}>{t.howToEnter}</StatusPage>;
  if (roomId) return <RoomScreen client={player.client} roomId={roomId} isTable={false} before={before} />;
  if (failure) return <ErrorPage failure={failure} retry={enter} client={player.client} />;
  if (!asking) return <StatusPage title={t.connecting} />;
  const isKnown = !!player.client.token && !!ownName();
  // A guest who may not change their name can still keep it.
  const enterAs = async (name: string) => {
    if (isNewName(name) || !isKnown || wasRefused) await takeName(name);
    enter();
  };
  return (
    <StatusPage title={t.invited}>
      <NameForm initial={ownName()} button={t.join} onName={enterAs} />
      {isKnown && (
        <button type="button" class="button" onClick={() => setSwitching(true)}>
          {t.notYou}
        </button>
      )}
      {switching && <SomebodyElse onClose={() => setSwitching(false)} />}
    </StatusPage>
  );
}
