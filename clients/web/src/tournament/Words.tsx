import type { DeckSummary } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { GAMES } from "../games";
import type { Game } from "../games/definition";
import { deckLabel, deckOption } from "../games/presets";
import { t } from "../i18n";
import { type Destination, listOptions } from "../importing/words/kept";
import { OwnWords } from "../importing/words/lazy";
import { Select } from "../ui/Form";
import { report } from "../ui/Notices";
import { tt } from "./texts";

interface Props {
  game: Game;
  to: Destination;
  deck: string;
  /** The tournament's copy of a list, which has another name than the one that this browser knows. */
  ownDeck?: DeckSummary | undefined;
  onSelect: (name: string) => void;
  onImport: (name: string) => Promise<unknown>;
}

/** The menu of a tournament's words, and the button that imports a list. */
export function Words({ game, to, deck, ownDeck, onSelect, onImport }: Props) {
  const [decks, setDecks] = useState<DeckSummary[]>([]);
  const [importing, setImporting] = useState(false);
  useEffect(() => void to.call((client) => client.rooms.listDecks()).then((page) => setDecks(page.decks), report), []);
  const shipped = decks.filter((each) => each.game === to.game).map(deckOption);
  const options = [...shipped, ...listOptions(to.game, ownDeck && [ownDeck], tt.ownList)];
  return (
    <>
      <Select label={t.words} value={deck} options={options} describe={deckLabel} onChange={onSelect} />
      {GAMES[game].ownList && (
        <button type="button" class="button" onClick={() => setImporting(true)}>
          {t.ownWords}
        </button>
      )}
      {importing && <OwnWords game={game} to={to} onPick={onImport} onClose={() => setImporting(false)} />}
    </>
  );
}
