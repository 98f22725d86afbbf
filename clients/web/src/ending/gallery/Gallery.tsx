import type { GalleryDrawing } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { explain } from "../../i18n";
import { DrawingFlag, HiddenAuthors } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Dialog } from "../../ui/Dialog";
import { useOwnEnding } from "../context";
import { texts } from "../texts";
import { Sketch, WrongGuesses } from "./Exhibit";
import { type Album, canvasOf, type Exhibit, type Inked, useAlbum, useCaption } from "./exhibits";
import { Save } from "./Save";

// Enough for every drawing of the largest game of fixed length, and few enough for a file that a chat takes.
const DRAWINGS_AT_ONCE = 36;
const DRAWING_MS = 2000;

/** A finished game's drawings, each with its words and what it was taken for. */
export function Gallery() {
  const { drawerOf } = useGame();
  const [album, caption] = [useAlbum(), useCaption()];
  const { inked, failure, more } = useInked(album);
  const [open, setOpen] = useState<number | "all">();
  const exhibits = inked.flatMap((each) => caption(each) ?? []);
  const opened = exhibits.find(({ drawing }) => drawing.canvasId === open);
  const close = () => setOpen(undefined);
  if (inked.length === 0) return failure ? <p class="watching">{explain(failure)}</p> : null;

  // A file that is ready is dropped when something in it is hidden or taken down.
  const contents = exhibits.map(({ drawing, guesses }) => `${drawing.canvasId}:${guesses.map(({ names }) => names)}`);
  const fetchOne = async ({ drawing, strokes }: Exhibit) => {
    const fresh = (await album.list()).filter(({ canvasId }) => canvasId === drawing.canvasId);
    return fresh.flatMap((each) => caption({ drawing: each, strokes }) ?? []);
  };
  return (
    <section class="card stack album">
      <header class="row">
        <h2 class="grow">{texts.drawings}</h2>
        <button type="button" class="button primary" onClick={() => setOpen("all")}>
          {texts.saveAll}
        </button>
      </header>
      <small>{texts.tapToSave}</small>
      <ul>
        {exhibits.map((exhibit) => (
          <Tile key={exhibit.drawing.canvasId} exhibit={exhibit} onOpen={() => setOpen(exhibit.drawing.canvasId)} />
        ))}
      </ul>
      <HiddenAuthors authors={inked.map(({ drawing }) => drawerOf(canvasOf(drawing)))} />
      {failure ? <p class="note bad">{explain(failure)}</p> : null}
      {more && (
        <button type="button" class="button" onClick={more}>
          {texts.more}
        </button>
      )}
      {opened && (
        <SaveDialog title={opened.title} onClose={close}>
          <div class="frame">
            <Sketch exhibit={opened} width={900} overMs={DRAWING_MS} />
          </div>
          <b>{texts.drawnBy(opened.author.name)}</b>
          <WrongGuesses exhibit={opened} />
          <Save key={contents[exhibits.indexOf(opened)]} fetch={() => fetchOne(opened)} />
        </SaveDialog>
      )}
      {open === "all" && (
        <SaveDialog title={texts.saveAll} onClose={close}>
          <p>{more || inked.length > DRAWINGS_AT_ONCE ? texts.bestOnly(DRAWINGS_AT_ONCE) : texts.allInOne}</p>
          <Save key={contents.join()} fetch={() => album.highlights(DRAWINGS_AT_ONCE, caption)} />
        </SaveDialog>
      )}
    </section>
  );
}

/** The drawings that have come so far. `more` asks for the next ones, if there are any. */
function useInked(album: Album) {
  const [inked, setInked] = useState<Inked[]>([]);
  const [rest, setRest] = useState<GalleryDrawing[]>([]);
  const [failure, setFailure] = useState<unknown>();
  const load = async (drawings: GalleryDrawing[]) => {
    setRest([]);
    let count = 0;
    for await (const each of album.inked(drawings)) {
      if (count++ === DRAWINGS_AT_ONCE) return setRest(drawings.slice(drawings.indexOf(each.drawing)));
      setInked((earlier) => [...earlier, each]);
    }
  };
  useEffect(() => void album.list().then(load).catch(setFailure), [album]);
  return { inked, failure, more: rest.length > 0 ? () => load(rest).catch(setFailure) : undefined };
}

function Tile({ exhibit, onOpen }: { exhibit: Exhibit; onOpen: () => void }) {
  const { drawing, title, author, guesses } = exhibit;
  return (
    <li class="flagged">
      <button type="button" class="tile" aria-haspopup="dialog" onClick={onOpen}>
        <span class="frame">
          <Sketch exhibit={exhibit} width={360} />
        </span>
        <b>{title}</b>
        <small>{texts.drawnBy(author.name)}</small>
        {guesses[0] && (
          <span class="funniest">
            {texts.takenFor} <bdi>{texts.quoted(guesses[0].text)}</bdi>
          </span>
        )}
      </button>
      <DrawingFlag canvas={canvasOf(drawing)} />
    </li>
  );
}

function SaveDialog({ title, onClose, children }: { title: string; onClose: () => void; children: ComponentChildren }) {
  const { setSaving } = useOwnEnding();
  useEffect(() => {
    setSaving(true);
    return () => setSaving(false);
  }, [setSaving]);
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
    </Dialog>
  );
}
