/** The small controls that sit on whatever a player made. */

import type { Canvas } from "@inktable/sdk";
import { useGame, useRoom } from "../room/context";
import { Icon, type IconName } from "../ui/Icon";
import { type Author, nameSubject, type Subject, useModeration } from "./context";
import { setHidden } from "./hidden";
import { texts } from "./texts";

/** Returns the function that opens the report dialog for a subject, or nothing if you cannot report it. */
function useOpener(subject: Subject): (() => void) | undefined {
  const { live } = useRoom();
  const { openReport } = useModeration();
  return openReport && subject.author.id !== live.playerId ? () => openReport(subject) : undefined;
}

function SmallButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button type="button" class={`flag flag-${icon}`} title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Flag({ subject }: { subject: Subject }) {
  const open = useOpener(subject);
  const label = `${texts.report[subject.content.case]}: ${subject.author.name}`;
  return open ? <SmallButton icon="flag" label={label} onClick={open} /> : null;
}

function ShowAgain({ author }: { author: Author }) {
  return <SmallButton icon="eye" label={texts.show(author.name)} onClick={() => setHidden(author.id, false)} />;
}

/** A drawing's flag, or on a hidden drawing the button that shows it. Its parent needs the class `flagged`. */
export function DrawingFlag({ canvas }: { canvas: Canvas | undefined }) {
  const { view, drawerOf, isWithheld } = useGame();
  const { isHidden } = useModeration();
  if (!canvas || isWithheld(canvas)) return null;
  const author = drawerOf(canvas);
  if (isHidden(author.id)) return <ShowAgain author={author} />;
  return (
    <Flag subject={{ author, content: { case: "drawing", value: { gameId: view.gameId, canvasId: canvas.id } } }} />
  );
}

/** A player's name. A tap on another's opens the report dialog: a flag beside every name would crowd the screen. */
export function Name({ author, class: className = "" }: { author: Author; class?: string }) {
  const open = useOpener(nameSubject(author, useRoom().room.id));
  if (!open) return <bdi class={className}>{author.name}</bdi>;
  return (
    <button
      type="button"
      class={`name-button ${className}`}
      title={texts.report.name}
      aria-haspopup="dialog"
      onClick={open}
    >
      <bdi>{author.name}</bdi>
    </button>
  );
}

/** Stands in for all that hidden players put in a list, with one line for each of them. */
export function HiddenAuthors({ authors }: { authors: Author[] }) {
  const { isHidden } = useModeration();
  const hidden = new Map(authors.filter(({ id }) => isHidden(id)).map((author) => [author.id, author]));
  return (
    <>
      {[...hidden.values()].map((author) => (
        <p key={author.id} class="hidden-author">
          <i>{texts.hiddenAuthor(author.name)}</i>
          <ShowAgain author={author} />
        </p>
      ))}
    </>
  );
}
