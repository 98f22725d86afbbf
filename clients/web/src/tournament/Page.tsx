import { useEffect, useState } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { headlines, shownName, t } from "../i18n";
import { clientFor, keepPass, type Pass } from "../identity";
import { tournamentLink } from "../route";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import "../styles/shell.css";
import "../styles/tournament.css";
import { Create } from "./Create";
import { tournamentHeadline } from "./refusals";
import { TournamentScreen } from "./TournamentScreen";

headlines.push(tournamentHeadline);

export function Page({ parts }: { parts: string[] }) {
  const [id, section = "", detail = ""] = parts;
  if (!id) return <Create />;
  // No section's name has a dot, and every token does.
  if (section.includes(".")) return <PersonalLink key={section} id={id} token={section} />;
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
