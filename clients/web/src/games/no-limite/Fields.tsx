import { useAction } from "../../hooks";
import { useRoom } from "../../room/context";
import { Check, numberOptions, Select } from "../../ui/Form";
import type { FieldsProps } from "../definition";
import { seconds } from "./round";
import { texts } from "./texts";

type Props = FieldsProps<"noLimite">;

const FALLS_MS = [10, 20, 30, 40].map((s) => String([s * 1000, s * 2000, s * 3000]));

function describeFalls(fallsMs: string): string {
  return `${fallsMs
    .split(",")
    .map((ms) => seconds(Number(ms)))
    .join(" · ")} s`;
}

export function SettingsFields({ settings, set }: Props) {
  const { precision } = settings;
  return (
    <>
      <div class="fields">
        <Select
          label={texts.teams}
          value={String(settings.teams)}
          options={numberOptions([2, 3, 4])}
          onChange={(value) => set({ teams: Number(value) })}
        />
        <Guessing settings={settings} set={set} />
        <Select
          label={texts.cardsFall}
          value={String(settings.fallsMs)}
          options={FALLS_MS.map((falls) => [falls, describeFalls(falls)])}
          describe={describeFalls}
          onChange={(value) => set({ fallsMs: value.split(",").map(Number) })}
        />
        <BoardLength settings={settings} set={set} />
      </div>
      {settings.spoken && !settings.spectatorsWatchAllPlay && (
        <p class="note">{texts.tvSwitchHint(texts.rules.spectatorsWatchAllPlay)}</p>
      )}
      <h3>{texts.precision}</h3>
      {(["synonyms", "shortNames", "typos"] as const).map((name) => (
        <Check
          key={name}
          label={texts.switches[name][0]}
          hint={texts.switches[name][1]}
          checked={precision?.[name] ?? true}
          onChange={(on) => set({ precision: precision && { ...precision, [name]: on } })}
        />
      ))}
      <h3>{texts.houseRules}</h3>
      {(["unevenTeams", "alwaysPass", "spectatorsWatchAllPlay"] as const).map((name) => (
        <Check key={name} label={texts.rules[name]} checked={settings[name]} onChange={(on) => set({ [name]: on })} />
      ))}
    </>
  );
}

export function TournamentFields(props: Props) {
  return (
    <>
      <BoardLength {...props} />
      <Guessing {...props} />
    </>
  );
}

function Guessing({ settings, set }: Props) {
  return (
    <Select
      label={texts.guessing}
      value={settings.spoken ? "spoken" : "typed"}
      options={[
        ["typed", texts.typed],
        ["spoken", texts.spoken],
      ]}
      onChange={(value) => set({ spoken: value === "spoken" })}
    />
  );
}

function BoardLength({ settings, set }: Props) {
  return (
    <Select
      label={texts.lastSpace}
      value={String(settings.lastSpace)}
      options={numberOptions([12, 24, 36])}
      onChange={(value) => set({ lastSpace: Number(value) })}
    />
  );
}

/** A player's vote to mime instead of drawing. Bots cannot mime, so with them in the room a vote can only be undone. */
export function MimeVote() {
  const { client, room, me } = useRoom();
  const [, run] = useAction();
  if (room.ownDeck && !me?.agreesToMime) return null;
  const players = room.members.filter((member) => !member.spectator);
  return (
    <Check
      label={texts.mimeVote}
      hint={texts.mimeCount(players.filter((member) => member.agreesToMime).length, players.length)}
      checked={!!me?.agreesToMime}
      onChange={(agreesToMime) => run(() => client.rooms.updateMember({ roomId: room.id, change: { agreesToMime } }))}
    />
  );
}
