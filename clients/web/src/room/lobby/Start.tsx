import { clone, Refusal, type RoomSettings, RoomSettingsSchema } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { gameOf } from "../../games";
import { explain, shownName, t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { useRoom } from "../context";
import { Invite } from "../Invite";
import { type Lineup, lineupOf } from "./lineup";
import { SwapSeats } from "./SwapSeats";
import { texts } from "./texts";

interface Props {
  label: string;
  /** The lobby shows the invitation and the seats itself. Anywhere else they are offered here. */
  inLobby?: boolean;
}

/** Says what the next game waits for. The host gets the start button, or a way round whatever would refuse it. */
export function Start({ label, inLobby = false }: Props) {
  const { room, isHost, isTable } = useRoom();
  const [isInviting, setInviting] = useState(false);
  if (room.fixedSeats) return null;
  const lineup = lineupOf(room);
  return (
    <div class="start">
      {isHost ? <HostsStart label={label} lineup={lineup} inLobby={inLobby} /> : <Wait lineup={lineup} />}
      {!inLobby && <SwapSeats />}
      {!inLobby && !isTable && lineup.missing > 0 && (
        <button type="button" class="button" onClick={() => setInviting(true)}>
          {texts.invite}
        </button>
      )}
      {isInviting && (
        <Dialog title={texts.invite} onClose={() => setInviting(false)}>
          <Invite />
        </Dialog>
      )}
    </div>
  );
}

function Line({ sentences }: { sentences: (string | false)[] }) {
  const text = sentences.filter(Boolean).join(" ");
  return text ? (
    <p class="pill" aria-live="polite">
      {text}
    </p>
  ) : null;
}

function Wait({ lineup: { missing, away, leftOver } }: { lineup: Lineup }) {
  const { room, me } = useRoom();
  const host = shownName(room.members.find((member) => member.playerId === room.hostPlayerId));
  if (me && leftOver.includes(me)) return <Line sentences={[texts.youWait]} />;
  if (!missing) return <Line sentences={[t.waitingForHost(host)]} />;
  return (
    <Line sentences={[away.length > 0 && texts.areAway(away.map(shownName)), texts.hostNeedsMore(missing, host)]} />
  );
}

function HostsStart({ label, lineup, inLobby }: Required<Props> & { lineup: Lineup }) {
  const { client, room } = useRoom();
  const [roomId, { missing, freeSeats }] = [room.id, lineup];
  const [away, leftOver] = [lineup.away.map(shownName), lineup.leftOver.map(shownName)];
  const [badDeck, setBadDeck] = useState<{ name: string | undefined; refusal: Refusal }>();
  const isUneven = !!room.nextGame?.unevenTeams;
  const start = (withoutAway: boolean, evenTeams: boolean) => () =>
    client.rooms.startGame({ roomId, withoutAway, evenTeams }).catch((refusal) => {
      if (!(refusal instanceof Refusal && refusal.reason.startsWith("DECK_"))) throw refusal;
      setBadDeck({ name: room.settings?.deck, refusal });
    });
  const addBots = async () => {
    for (let added = 0; added < missing; added++) await client.rooms.addBot({ roomId });
  };
  const resetDeck = () => {
    const settings = Object.assign(clone(RoomSettingsSchema, room.settings as RoomSettings), { deck: "" });
    return client.rooms.updateSettings({ roomId, settings }).then(() => setBadDeck(undefined));
  };

  if (badDeck && badDeck.name === room.settings?.deck)
    return (
      <>
        <Line sentences={[explain(badDeck.refusal)]} />
        <Action class="primary" onAction={resetDeck}>
          {texts.standardWords}
        </Action>
      </>
    );
  if (missing > 0)
    return (
      <>
        <Line
          sentences={[
            away.length > 0 && texts.areAway(away),
            texts.inviteMore(missing),
            room.teams.length > 2 && texts.orFewerTeams,
          ]}
        />
        {!!gameOf(room.settings)?.botCount && missing <= freeSeats && (
          <Action onAction={addBots}>{texts.addBots(missing)}</Action>
        )}
        {away.length >= missing && <Action onAction={start(false, true)}>{texts.startAndWait}</Action>}
      </>
    );
  const remarks = [
    away.length > 0 && texts.awayLeftOut(away),
    leftOver.length > 0 && texts.willWatch(leftOver),
    isUneven && texts.unevenTeams,
  ];
  return (
    <>
      <Line
        sentences={
          remarks.some(Boolean)
            ? remarks
            : [inLobby && texts.youStart(room.members.filter((member) => !member.spectator).length)]
        }
      />
      <Action class="primary big" onAction={start(true, isUneven)}>
        {isUneven ? texts.evenAndStart : label}
      </Action>
      {away.length > 0 && <Action onAction={start(false, true)}>{texts.dealThemIn}</Action>}
    </>
  );
}
