/** Rulings in words. */

import type { Decision_Game, Tournament, TournamentRuling } from "@inktable/sdk";
import { signed } from "../../format";
import { t } from "../../i18n";
import { tableName } from "../context";
import { tt } from "../texts";

/** The table that a ruling is about, if any, and what it rules. */
export function partsOf(
  { competitors }: Tournament,
  { decision }: TournamentRuling,
): [Decision_Game | undefined, string] {
  const kind = decision?.kind;
  const nameOf = (competitor: number) => competitors[competitor - 1]?.name ?? "";
  switch (kind?.case) {
    case "adjust":
      return [kind.value.game, tt.ruled.adjust(nameOf(kind.value.competitor), signed(kind.value.points))];
    case "forfeit":
      return [kind.value.game, tt.ruled.forfeit(nameOf(kind.value.competitor))];
    case "voidGame":
    case "replayGame":
      return [kind.value, tt.ruled[kind.case]];
    case "replayRound":
      return [undefined, tt.ruled.replayRound(kind.value)];
    case "disqualifyCompetitor":
      return [undefined, tt.ruled.disqualify(nameOf(kind.value))];
    case "liftRuling":
      return [undefined, tt.ruled.lift(kind.value)];
    default:
      return [undefined, t.ruling];
  }
}

export function describe(tournament: Tournament, ruling: TournamentRuling): string {
  const [at, what] = partsOf(tournament, ruling);
  return at ? `${tableName(tournament, at)}: ${what}` : what;
}

/** The competitor whom a ruling makes forfeit, or 0. */
export function forfeiter({ decision }: TournamentRuling): number {
  const kind = decision?.kind;
  if (kind?.case === "forfeit") return kind.value.competitor;
  return kind?.case === "disqualifyCompetitor" ? kind.value : 0;
}

/** What lifting a ruling does not undo. */
export function whatLasts(tournament: Tournament, ruling: TournamentRuling): string {
  const [competitor, table] = [tournament.competitors[forfeiter(ruling) - 1], tableName(tournament, ruling.lastsAt)];
  return competitor ? tt.lifting.staysOut(competitor.name, table) : tt.lifting.staysAbandoned;
}
