import type { DeckSummary, RoomSettings } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { gameOf } from "../../games";
import { isSketchbook } from "../../games/presets";
import { language, languageWord, t } from "../../i18n";
import { isSameLanguage } from "../../i18n/words";
import { Action } from "../../ui/Action";
import { useRoom } from "../context";
import { useDecks } from "./decks";

/** Says which language the words are in. The host is offered a deck that more of the players can read. */
export function WordsLanguage() {
  const { client, room, isHost } = useRoom();
  useTellLanguage();
  const wanted = room.members.flatMap((member) => (member.spectator || !member.language ? [] : [member.language]));
  const { deckLanguages } = room;
  const suitsAll = readers(deckLanguages, wanted) === wanted.length;
  const decks = useDecks(isHost && !suitsAll).filter((deck) => deck.game === gameOf(room.settings)?.name);
  if (deckLanguages.length === 0) return null;

  const offer = isHost && !suitsAll ? betterDeck(decks, deckLanguages, wanted) : undefined;
  const isOwnForAll = deckLanguages.length > 1 && suitsAll;
  const names = new Intl.ListFormat(language).format(deckLanguages.map(languageWord));
  const play = ({ name }: DeckSummary) =>
    client.rooms.updateSettings({ roomId: room.id, settings: { ...(room.settings as RoomSettings), deck: name } });
  return (
    <div class="stack words-language">
      <p class="note" role="status">
        {isOwnForAll ? t.wordsInOwnLanguage : t.wordsAreIn(names)}
        {!suitsAll && deckLanguages.length === 1 && ` ${t.languagesDiffer}`}
      </p>
      {offer && (
        <Action onAction={() => play(offer)}>
          {offer.otherLanguages.length > 0 ? t.useMultilingual : t.useWordsIn(languageWord(offer.language))}
        </Action>
      )}
    </div>
  );
}

/** Tells the room the player's language. If that fails, the host is merely offered no deck for it. */
function useTellLanguage() {
  const { client, room, me, isTable } = useRoom();
  const isUntold = me !== undefined && !me.spectator && me.language !== language && !isTable && !room.fixedSeats;
  useEffect(() => {
    if (isUntold) client.rooms.updateMember({ roomId: room.id, change: { language } }).catch(() => {});
  }, [client, room.id, isUntold]);
}

function readers(languages: string[], wanted: string[]): number {
  return wanted.filter((tag) => languages.some((each) => isSameLanguage(each, tag))).length;
}

/** A deck that every player can read, or else a multilingual one that more can. Full decks come before sketchbooks. */
function betterDeck(decks: DeckSummary[], present: string[], wanted: string[]): DeckSummary | undefined {
  const readersOf = (deck: DeckSummary) => readers([deck.language, ...deck.otherLanguages], wanted);
  const fullFirst = [...decks.filter((deck) => !isSketchbook(deck)), ...decks.filter(isSketchbook)];
  return (
    fullFirst.find((deck) => deck.otherLanguages.length === 0 && readersOf(deck) === wanted.length) ??
    fullFirst.find((deck) => deck.otherLanguages.length > 0 && readersOf(deck) > readers(present, wanted))
  );
}
