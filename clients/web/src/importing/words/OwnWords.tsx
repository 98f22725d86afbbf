import { type ImportChoices, type ImportPreview, Refusal } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { GAMES } from "../../games";
import type { Game } from "../../games/definition";
import { useRerender } from "../../hooks";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/Icon";
import { notify } from "../../ui/Notices";
import { type Picked, Picker } from "../Picker";
import { Preview } from "../Preview";
import { texts } from "../texts";
import type { Read } from "../usePreview";
import { forget, importFile, keep, targetOf } from "./files";
import { type Destination, keptLists, listLabel } from "./kept";
import { withDeck } from "./withDeck";

const MAX_BYTES = 5 * 1024 * 1024;
const TITLE_CHARS = 40;

interface Props {
  game: Game;
  to: Destination;
  /** Puts the deck with this name to use. */
  onPick: (name: string) => Promise<unknown>;
  onClose: () => void;
}

/** Reads a file, which is sent once for as long as the server keeps it. */
function readerOf(bytes: Uint8Array, to: Destination): Read {
  let fileId = "";
  const read: Read = async (choices, rows) => {
    try {
      const file = fileId ? { fileId } : bytes;
      const answer = await to.call((client) => client.previewDeck(targetOf(to), file, choices, rows));
      fileId = answer.fileId;
      return answer.preview as ImportPreview;
    } catch (failure) {
      if (!fileId || !(failure instanceof Refusal) || failure.metadata.field !== "file_id") throw failure;
      fileId = "";
      return read(choices, rows);
    }
  };
  return read;
}

/** The dialogs that turn pasted words or a file into a deck, or pick a list that the browser has kept. */
export function OwnWords({ game, to, onPick, onClose }: Props) {
  const [text, setText] = useState("");
  const [picked, setPicked] = useState<Picked & { read: Read }>();
  const { texts: gameTexts, ownList } = GAMES[game];
  const confirm = async ({ bytes, fileName }: Picked, choices: ImportChoices, preview: ImportPreview) => {
    // The language is the one that was shown, even if a later server would guess another.
    const file = { bytes, choices: { ...choices, language: preview.language } };
    const deck = await importFile(file, to);
    await onPick(deck.name);
    const firstWords = preview.rows.flatMap((row) => row.entries).slice(0, 2);
    await keep(deck, [...(fileName ?? `${firstWords.join(", ")}…`)].slice(0, TITLE_CHARS).join(""), file);
    onClose();
    // A dialog that is closing would take the notice with it.
    setTimeout(() => notify(texts.wordsInUse(t.wordCount(deck.wordCount))));
  };
  return (
    <>
      <Dialog title={t.ownWords} onClose={onClose}>
        <Picker
          label={gameTexts.pasteHint ?? ""}
          fileLabel={texts.orWordsFile}
          maxBytes={MAX_BYTES}
          text={text}
          onText={setText}
          onPick={(file) => setPicked({ ...file, read: readerOf(file.bytes, to) })}
        />
        <KeptLists game={to.game} onPick={(name) => withDeck(name, to, onPick).then(onClose)} />
      </Dialog>
      {picked && (
        <Preview
          kind={ownList?.of ?? "words"}
          fewest={ownList?.fewest ?? 1}
          read={picked.read}
          isPasted={picked.fileName === undefined}
          onConfirm={(choices, preview) => confirm(picked, choices, preview)}
          onClose={() => setPicked(undefined)}
        />
      )}
    </>
  );
}

function KeptLists({ game, onPick }: { game: string; onPick: (name: string) => Promise<unknown> }) {
  const rerender = useRerender();
  const lists = keptLists().filter((list) => list.game === game);
  if (lists.length === 0) return null;
  return (
    <section class="stack">
      <h3>{texts.keptLists}</h3>
      <ul class="people kept-lists">
        {lists.map((list) => (
          <li key={list.name}>
            <Action class="grow" onAction={() => onPick(list.name)}>
              {listLabel(list, list.title)}
            </Action>
            <IconButton
              icon="trash"
              label={texts.forget(list.title)}
              onClick={() => forget(list.name).then(rerender)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}
