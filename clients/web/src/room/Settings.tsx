import {
  clone,
  type DeckSummary,
  type NoLimiteSettings,
  type PictomaniaSettings,
  type RoomSettings,
  RoomSettingsSchema,
} from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { DECK_GAMES, deckOption, GAMES, type Game, isSketchbook, settingsFor, TITLES } from "../games";
import { t } from "../i18n";
import { Check, Select } from "../ui/Form";
import { report } from "../ui/Notices";
import { minutes } from "./Countdown";
import { useChannel, useRoom } from "./context";
import { OwnWords } from "./OwnWords";

type Edit<T> = (edit: (settings: T) => unknown) => void;

export function Settings() {
  const { client, room, isHost } = useRoom();
  const [settings, edit] = useSettings();
  const [decks, setDecks] = useState<DeckSummary[]>([]);
  const [importing, setImporting] = useState(false);
  useEffect(() => void client.rooms.listDecks().then((page) => setDecks(page.decks), report), [client]);
  const game = settings.game?.game;
  if (!game?.case) return null;

  const deckOptions = decks
    .filter((deck) => deck.game === DECK_GAMES[game.case] && (!room.ownDeck || isSketchbook(deck)))
    .map(deckOption);
  if (settings.deck.startsWith("sha256:")) deckOptions.push([settings.deck, t.hostsWords]);
  const switchGame = (to: string) =>
    edit((next) =>
      Object.assign(next, settingsFor(to as Game), { listed: next.listed, private: next.private, table: next.table }),
    );
  const editGame = <T,>(change: (settings: T) => unknown) => edit((next) => change(next.game?.game.value as T));
  return (
    <fieldset class="stack" disabled={!isHost}>
      <div class="fields">
        <Select
          label={t.game}
          value={game.case}
          options={GAMES.map((each) => [each, TITLES[each].replace(/.*: /, "")])}
          onChange={switchGame}
        />
        <Select
          label={t.words}
          value={settings.deck}
          options={deckOptions}
          onChange={(deck) => edit((next) => Object.assign(next, { deck }))}
        />
      </div>
      {isHost && !room.ownDeck && (
        <button type="button" class="button" onClick={() => setImporting(true)}>
          {t.ownWords}
        </button>
      )}
      {game.case === "pictomania" ? (
        <PictomaniaFields game={game.value} edit={editGame} />
      ) : (
        <NoLimiteFields game={game.value} edit={editGame} />
      )}
      <Check
        label={t.listed}
        hint={t.listedHint}
        checked={settings.listed}
        onChange={(listed) => edit((next) => Object.assign(next, { listed }))}
      />
      <Check
        label={t.privateGames}
        hint={t.privateGamesHint}
        checked={settings.private}
        onChange={(on) => edit((next) => Object.assign(next, { private: on }))}
      />
      {importing && isHost && <OwnWords onClose={() => setImporting(false)} />}
    </fieldset>
  );
}

/** A change shows at once. Changes are sent one after another, so a quick second one cannot undo the first. */
function useSettings(): [RoomSettings, Edit<RoomSettings>] {
  const { client, room } = useRoom();
  const live = useChannel();
  const [unconfirmed, setUnconfirmed] = useState<RoomSettings>();
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const settings = unconfirmed ?? (room.settings as RoomSettings);
  const edit: Edit<RoomSettings> = (change) => {
    const next = clone(RoomSettingsSchema, settings);
    change(next);
    setUnconfirmed(next);
    sending.current = sending.current
      .then(() => client.rooms.updateSettings({ roomId: room.id, settings: next }))
      .then((changed) => live.waitFor(() => (live.room?.version ?? 0) >= (changed.room?.version ?? 0)))
      .catch(report)
      .then(() => setUnconfirmed((latest) => (latest === next ? undefined : latest)));
  };
  return [settings, edit];
}

function numbers(text: string): number[] {
  return text.split(",").map(Number);
}

function PictomaniaFields({ game, edit }: { game: PictomaniaSettings; edit: Edit<PictomaniaSettings> }) {
  const set = (fields: Partial<PictomaniaSettings>) => edit((next) => Object.assign(next, fields));
  const levels = ["1,1,1,2,2", "1,2,2,3,4", "2,3,3,4,4"];
  return (
    <div class="fields">
      <Select
        label={t.difficulty}
        value={String(game.levels)}
        options={levels.map((each, index) => [each, t.difficulties[index] ?? ""])}
        onChange={(value) => set({ levels: numbers(value) })}
      />
      <Select
        label={t.drawingTime}
        value={String(game.drawMs)}
        options={[60_000, 90_000, 150_000, 240_000].map((ms) => [String(ms), minutes(ms)])}
        onChange={(value) => set({ drawMs: Number(value) })}
      />
    </div>
  );
}

function NoLimiteFields({ game, edit }: { game: NoLimiteSettings; edit: Edit<NoLimiteSettings> }) {
  const set = (fields: Partial<NoLimiteSettings>) => edit((next) => Object.assign(next, fields));
  const plain = (values: number[]) => values.map((value): [string, string] => [String(value), String(value)]);
  return (
    <>
      <div class="fields">
        <Select
          label={t.teams}
          value={String(game.teams)}
          options={plain([2, 3, 4])}
          onChange={(value) => set({ teams: Number(value) })}
        />
        <Select
          label={t.guessing}
          value={game.spoken ? "spoken" : "typed"}
          options={[
            ["typed", t.typed],
            ["spoken", t.spoken],
          ]}
          onChange={(value) => set({ spoken: value === "spoken" })}
        />
        <Select
          label={t.cardsFall}
          value={String(game.fallsMs)}
          options={[10, 20, 30, 40].map((s) => [
            String([s * 1000, s * 2000, s * 3000]),
            `${s} · ${2 * s} · ${3 * s} s`,
          ])}
          onChange={(value) => set({ fallsMs: numbers(value) })}
        />
        <Select
          label={t.lastSpace}
          value={String(game.lastSpace)}
          options={plain([12, 24, 36])}
          onChange={(value) => set({ lastSpace: Number(value) })}
        />
      </div>
      <h3>{t.precision}</h3>
      {(["synonyms", "shortNames", "typos"] as const).map((name) => (
        <Check
          key={name}
          label={t.switches[name][0]}
          hint={t.switches[name][1]}
          checked={game.precision?.[name] ?? true}
          onChange={(on) => edit((next) => Object.assign(next.precision ?? {}, { [name]: on }))}
        />
      ))}
      <h3>{t.houseRules}</h3>
      {(["unevenTeams", "alwaysPass", "spectatorsWatchAllPlay"] as const).map((name) => (
        <Check key={name} label={t.rules[name]} checked={game[name]} onChange={(on) => set({ [name]: on })} />
      ))}
    </>
  );
}
