import { mayWatch, type TournamentTable } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { Picture } from "../canvas/Picture";
import { minus } from "../format";
import { t } from "../i18n";
import { useGame } from "../room/context";
import { useTournament } from "../tournament/context";
import { tt } from "../tournament/texts";
import { OneLineName } from "../ui/OneLineName";
import type { GameOnAir } from "./onAir";
import { RowName } from "./RowName";
import { Scene } from "./Scene";
import { texts } from "./texts";

// A table's tile has room for two lines a name with up to this many sides.
const ROOMY_SIDES = 4;

export interface TableOnAir {
  number: number;
  table: TournamentTable;
  game: GameOnAir | undefined;
}

/** The scores at the moment on air, and once the game is over there, its result with every ruling applied. */
export function Sides({ table: { table, game } }: { table: TableOnAir }) {
  const { nameOf, settings } = useTournament();
  const shown = game?.view?.public?.table;
  const hasResult = shown ? !!shown.ending : !settings.broadcastBehind || settings.room?.noSpectators;
  const results = hasResult ? table.results : [];
  const isRoomy = table.competitors.length <= ROOMY_SIDES;
  return (
    <ol class={isRoomy ? "sides roomy" : "sides"}>
      {table.competitors.map((competitor, side) => {
        const score = (results[side] ?? shown?.sides[side])?.score;
        return (
          <li key={competitor} class={results[side]?.place === 1 ? "won" : undefined}>
            {isRoomy ? <RowName name={nameOf(competitor)} /> : <OneLineName name={nameOf(competitor)} />}
            {score !== undefined && <b>{minus(score)}</b>}
          </li>
        );
      })}
    </ol>
  );
}

/** Up to four of the drawings that may be shown, the leaders' first. */
function Drawings() {
  const { table } = useGame();
  const scoreOf = (seat: number) => table.sides[table.seats[seat]?.side ?? 0]?.score ?? 0;
  const canvases = table.canvases
    .filter((canvas) => mayWatch(table, canvas, undefined))
    .sort((a, b) => scoreOf(b.penSeat) - scoreOf(a.penSeat))
    .slice(0, 4);
  if (canvases.length === 0) return null;
  return (
    <div class={`thumbnails of-${canvases.length}`}>
      {canvases.map((canvas) => (
        <Picture key={canvas.id} canvas={canvas} />
      ))}
    </div>
  );
}

interface Props {
  tables: TableOnAir[];
  featured: number;
  /** Without it the tables are not links. */
  linkTo: ((number: number) => string) | undefined;
  children: ComponentChildren;
}

export function Tables({ tables, featured, linkTo, children }: Props) {
  const Tile = linkTo ? "a" : "div";
  const columns = Math.ceil(Math.sqrt(tables.length));
  return (
    <section class="all-tables" aria-label={texts.parts.tables}>
      <ul style={{ "--columns": columns, "--rows": Math.ceil(tables.length / columns) }}>
        {tables.map((table) => {
          const { number, game } = table;
          const shown = game?.view?.public?.table;
          return (
            <li key={number}>
              <Tile class="tile" href={linkTo?.(number)} aria-current={number === featured}>
                <h3>
                  {tt.table(number)}
                  {!!shown?.round && <small>{shown.ending ? texts.over : t.round(shown.round)}</small>}
                </h3>
                {game && (
                  <Scene game={game}>
                    <Drawings />
                  </Scene>
                )}
                <Sides table={table} />
              </Tile>
            </li>
          );
        })}
      </ul>
      {children}
    </section>
  );
}
