import type { Refusal } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { headlines, shownName, t } from "../i18n";
import { clientFor, isBadToken, keepPass, type Pass } from "../identity";
import { tournamentLink } from "../route";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import "../styles/shell.css";
import "../styles/tournament.css";
import { Create } from "./Create";
import { tournamentHeadline } from "./refusals";
import { TournamentScreen } from "./TournamentScreen";
import { tt } from "./texts";

headlines.push(tournamentHeadline);

export function Page({ parts }: { parts: string[] }) {
  const [id, section = "", detail = ""] = parts;
  if (!id) return <Create />;
  // Every token has a dot, and starts as encoded JSON does. What is left of one that was cut short may lack the dot.
  if (section.includes(".") || section.startsWith("ey")) return <PersonalLink key={section} id={id} token={section} />;
  return <TournamentScreen key={id + viewTokenFor(id)} id={id} section={section} detail={detail} />;
}

/** Stores a personal link's token, then takes it out of the address bar. */
function PersonalLink({ id, token }: { id: string; token: string }) {
  const [failure, setFailure] = useState<unknown>();
  const enter = () => {
    setFailure(undefined);
    keep(id, token).then(() => location.replace(tournamentLink(id)), setFailure);
  };
  useEffect(enter, []);
  if (isBadToken(failure)) {
    const isDamaged = (failure as Refusal).reason === "UNAUTHENTICATED";
    return (
      <StatusPage title={isDamaged ? tt.linkDamaged : t.reasons.TOKEN_REVOKED}>
        {isDamaged && <p>{tt.linkDamagedHint}</p>}
        <a class="button primary" href={tournamentLink(id)}>
          {t.backToTournament}
        </a>
      </StatusPage>
    );
  }
  if (failure) return <ErrorPage failure={failure} retry={enter} exit={tournamentLink(id)} />;
  return <StatusPage title={t.connecting} />;
}

async function keep(tournamentId: string, token: string): Promise<void> {
  const { tournament, playerId } = await clientFor(token).tournaments.getTournament({ tournamentId });
  const { arbiters = [], entrants = [], settings } = tournament ?? {};
  const roles: [Pass["role"], { playerId: string; name: string }[]][] = [
    ["organizer", arbiters.slice(0, 1)],
    ["arbiter", arbiters.slice(1)],
    ["entrant", entrants],
  ];
  for (const [role, people] of roles) {
    const holder = people.find((person) => person.playerId === playerId);
    if (holder) keepPass({ tournamentId, role, token, title: settings?.title ?? "", name: shownName(holder) });
  }
}
