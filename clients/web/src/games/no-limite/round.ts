/** What the screens need to know about the round, and the viewer's part in it. */

import { type Canvas, mayWatch, type NoLimitePrivate, type NoLimitePublic } from "@inktable/sdk";
import { language } from "../../i18n";
import { useGame } from "../../room/context";

/** A time as a number of seconds, with decimals only if it has any. */
export function seconds(ms: number): string {
  return (ms / 1000).toLocaleString(language);
}

/** The viewer's role in this round, and their private state. */
export function useRole(game: NoLimitePublic) {
  const { view, table, seat } = useGame();
  const own = view.private?.game.value as NoLimitePrivate | undefined;
  const team = seat === undefined ? undefined : table.seats[seat]?.side;
  const myDrawer = game.drawerSeats.find((drawer) => table.seats[drawer]?.side === team);
  const draws = seat !== undefined && myDrawer === seat;
  const guesses = seat !== undefined && myDrawer !== undefined && !draws && !table.mutedSeats.includes(seat);
  return { own, words: own?.words ?? [], myDrawer, draws, guesses };
}

export function useTeamName(): (team: number) => string {
  return useGame().sideLabel;
}

/** The teams that play for this round's cards. */
export function usePlayingTeams(game: NoLimitePublic): number[] {
  const { table } = useGame();
  return game.drawerSeats.map((drawer) => table.seats[drawer]?.side ?? 0);
}

export function useVisibleCanvases(): Canvas[] {
  const { table, seat } = useGame();
  return table.canvases.filter((canvas) => mayWatch(table, canvas, seat));
}

/** A game that began before an upgrade lacks the moves `arrange`, `hold` and `release`. */
export function useIsRuleset1(): boolean {
  return useGame().table.rulesetVersion < 2;
}
