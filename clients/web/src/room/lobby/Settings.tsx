import { type Client, clone, type RoomSettings, RoomSettingsSchema } from "@inktable/sdk";
import { useRef, useState } from "preact/hooks";
import { ALL_GAMES, GAMES, gameOf } from "../../games";
import type { Game } from "../../games/definition";
import { deckOption, gameOption, isSketchbook, settingsFor } from "../../games/presets";
import { t } from "../../i18n";
import { type Destination, listOptions } from "../../importing/words/kept";
import { OwnWords } from "../../importing/words/lazy";
import { withDeck } from "../../importing/words/withDeck";
import { Check, Select } from "../../ui/Form";
import { report } from "../../ui/Notices";
import { useChannel, useRoom } from "../context";
import { useDecks } from "./decks";

type Edit<T> = (edit: (settings: T) => unknown) => void;

export function Settings() {
  const { client, room, isHost } = useRoom();
  const live = useChannel();
  const [settings, edit] = useSettings();
  const decks = useDecks();
  const [importing, setImporting] = useState(false);
  const game = settings.game?.game;
  if (!game?.case) return null;

  const { name, ownList, SettingsFields } = GAMES[game.case];
  const deckOptions = decks
    .filter((deck) => deck.game === name && (!room.ownDeck || isSketchbook(deck)))
    .sort((one, other) => Number(isSketchbook(one)) - Number(isSketchbook(other)))
    .map(deckOption);
  if (!room.ownDeck) deckOptions.push(...listOptions(name, room.importedDecks, t.hostsWords));
  const playImported = (deck: string) =>
    client.rooms.updateSettings({ roomId: room.id, settings: { ...(live.room?.settings as RoomSettings), deck } });
  const switchGame = (to: string) =>
    edit((next) =>
      Object.assign(next, settingsFor(to as Game), {
        listed: next.listed,
        private: next.private,
        noSpectators: next.noSpectators,
        table: next.table,
      }),
    );
  return (
    <fieldset class="stack" disabled={!isHost}>
      <div class="fields">
        <Select label={t.game} value={game.case} options={ALL_GAMES.map(gameOption)} onChange={switchGame} />
        <Select
          label={t.words}
          value={settings.deck}
          options={deckOptions}
          describe={(deck) => (deck.startsWith("sha256:") ? t.hostsWords : deck)}
          onChange={(deck) => edit((next) => Object.assign(next, { deck }))}
        />
      </div>
      {isHost && !room.ownDeck && ownList && (
        <button type="button" class="button" onClick={() => setImporting(true)}>
          {t.ownWords}
        </button>
      )}
      {SettingsFields && (
        <SettingsFields
          settings={game.value}
          set={(fields) => edit((next) => Object.assign(next.game?.game.value ?? {}, fields))}
        />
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
      <Check
        label={t.noSpectators}
        hint={t.noSpectatorsHint}
        checked={settings.noSpectators}
        onChange={(noSpectators) => edit((next) => Object.assign(next, { noSpectators }))}
      />
      {importing && isHost && (
        <OwnWords
          game={game.case}
          to={destinationOf(client, room.id, settings)}
          onPick={playImported}
          onClose={() => setImporting(false)}
        />
      )}
    </fieldset>
  );
}

function destinationOf(client: Client, roomId: string, settings: RoomSettings): Destination {
  return { game: gameOf(settings)?.name ?? "", roomId, call: (work) => work(client) };
}

/** The room's settings, updated optimistically. Changes are sent in turn, so a quick second cannot undo the first. */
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
    const send = (deck: string) => client.rooms.updateSettings({ roomId: room.id, settings: { ...next, deck } });
    sending.current = sending.current
      .then(() => withDeck(next.deck, destinationOf(client, room.id, next), send))
      .then((changed) => live.waitFor(() => (live.room?.version ?? 0) >= (changed.room?.version ?? 0)))
      .catch(report)
      .then(() => setUnconfirmed((latest) => (latest === next ? undefined : latest)));
  };
  return [settings, edit];
}
