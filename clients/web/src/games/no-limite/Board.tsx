import type { NoLimitePublic, Pawn, Side } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { PawnFigure, Shape } from "../../ui/Symbols";
import { texts } from "./texts";

const STEP_MS = 220;

/** A track that snakes down the board. ALL PLAY spaces have a star. */
export function Board({ game }: { game: NoLimitePublic }) {
  const { table } = useGame();
  const last = game.settings?.lastSpace ?? 0;
  const columns = last > 24 ? 10 : last > 12 ? 9 : 7;
  const rows = Math.ceil((last + 1) / columns);
  /** The middle of a space, in columns and rows. */
  const centre = (space: number): [number, number] => {
    const [row, along] = [Math.floor(space / columns), space % columns];
    return [(row % 2 ? columns - 1 - along : along) + 0.5, row + 0.5];
  };
  const at = (space: number) => ({
    left: `${(centre(space)[0] / columns) * 100}%`,
    top: `${(centre(space)[1] / rows) * 100}%`,
  });
  const offsetOf = (side: Side) => {
    const together = table.sides.filter((other) => other.score === side.score);
    return together.indexOf(side) - (together.length - 1) / 2;
  };
  const spaces = Array.from({ length: last + 1 }, (_, space) => space);
  const where = table.sides.map((side) => texts.onSpace(t.team(t.pawns[side.pawn]), side.score, last));
  return (
    <figure class="card board-card">
      <div
        class="board"
        style={{ aspectRatio: `${columns} / ${rows * 1.12}`, "--columns": columns }}
        role="img"
        aria-label={where.join(" ")}
      >
        <svg viewBox={`0 0 ${columns} ${rows}`} preserveAspectRatio="none" aria-hidden="true">
          <polyline points={spaces.map(centre).join(" ")} />
        </svg>
        {spaces.map((space) => (
          <span
            key={space}
            class={`space ${game.allPlaySpaces.includes(space) ? "all-play" : ""} ${space === last ? "last" : ""}`}
            style={at(space)}
          >
            {game.allPlaySpaces.includes(space) ? <Shape symbol={0} /> : space}
          </span>
        ))}
        {table.sides.map((side, team) => (
          <Walker key={team} pawn={side.pawn} space={side.score} at={at} offset={offsetOf(side)} />
        ))}
      </div>
      <figcaption>
        <span aria-hidden="true">
          <Shape symbol={0} />
        </span>
        {texts.allPlaySpace}
      </figcaption>
    </figure>
  );
}

interface WalkerProps {
  pawn: Pawn;
  space: number;
  at: (space: number) => { left: string; top: string };
  /** A sideways shift, so that pawns on the same space are all visible. */
  offset: number;
}

/** A pawn that walks to its space one step at a time. */
function Walker({ pawn, space, at, offset }: WalkerProps) {
  const [shown, setShown] = useState(space);
  useEffect(() => {
    if (shown === space) return;
    const timer = setTimeout(() => setShown(shown + Math.sign(space - shown)), STEP_MS);
    return () => clearTimeout(timer);
  }, [shown, space]);
  return (
    <span class="walker" style={{ ...at(shown), "--offset": offset }}>
      <PawnFigure pawn={pawn} />
    </span>
  );
}
