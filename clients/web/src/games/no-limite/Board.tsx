import type { NoLimitePublic, Pawn, Side } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { useGame } from "../../room/context";
import { PawnFigure, Shape } from "../../ui/Symbols";
import { texts } from "./texts";

const STEP_MS = 280;
const WIDE = matchMedia("(min-width: 900px)");

/** A wide screen does not scroll, so there a long track gets longer rows rather than more of them. */
function columnsOf(spaces: number): number {
  if (spaces > 40 && WIDE.matches) return Math.ceil(Math.sqrt(spaces * 2.5));
  return spaces > 25 ? 10 : spaces > 13 ? 9 : 7;
}

/** A track that snakes down the board. ALL PLAY spaces have a star. */
export function Board({ game }: { game: NoLimitePublic }) {
  const { table, sideLabel } = useGame();
  const last = game.settings?.lastSpace ?? 0;
  const columns = columnsOf(last + 1);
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
  /** Pawns that share a space stand side by side, two to a row. */
  const placeOf = (side: Side): Place => {
    const together = table.sides.filter((other) => other.score === side.score);
    const index = together.indexOf(side);
    if (together.length === 1) return { "--size": 0.8, "--x": 0, "--y": 0 };
    const x = (index % 2) - 0.5;
    if (together.length === 2) return { "--size": 0.5, "--x": x, "--y": 0 };
    return { "--size": 0.44, "--x": x, "--y": Math.floor(index / 2) - 0.5 };
  };
  const spaces = Array.from({ length: last + 1 }, (_, space) => space);
  const where = table.sides.map((side, team) => texts.onSpace(sideLabel(team), side.score, last));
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
          <Walker key={team} pawn={side.pawn} space={side.score} at={at} place={placeOf(side)} />
        ))}
      </div>
      <figcaption>
        <span aria-hidden="true">
          <Shape symbol={0} />
        </span>{" "}
        {`${texts.allPlaySpace}. ${texts.howToWin(last)}`}
      </figcaption>
    </figure>
  );
}

/** A pawn's width as a share of a space's, and its shift from the middle in its own widths and heights. */
type Place = Record<"--size" | "--x" | "--y", number>;

interface WalkerProps {
  pawn: Pawn;
  space: number;
  at: (space: number) => { left: string; top: string };
  place: Place;
}

/** A pawn that walks to its space one step at a time. */
function Walker({ pawn, space, at, place }: WalkerProps) {
  const [shown, setShown] = useState(space);
  useEffect(() => {
    if (shown === space) return;
    const timer = setTimeout(() => setShown(shown + Math.sign(space - shown)), STEP_MS);
    return () => clearTimeout(timer);
  }, [shown, space]);
  return (
    <span class={shown === space ? "walker" : "walker walking"} style={{ ...at(shown), ...place }}>
      <PawnFigure pawn={pawn} />
    </span>
  );
}
