import { headlines } from "../i18n";
import { tournamentHeadline } from "../tournament/refusals";
import { asAnyone } from "./reading";
import { SeasonScreen } from "./SeasonScreen";
import "../styles/shell.css";
import "../styles/tournament.css";

headlines.push(tournamentHeadline);

export function Page({ parts: [id = ""] }: { parts: string[] }) {
  return <SeasonScreen key={id} which={{ case: "seasonId", value: id }} read={asAnyone} />;
}
