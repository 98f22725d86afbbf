import { TournamentStatus } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { texts as broadcastTexts } from "../broadcast/texts";
import { t } from "../i18n";
import { useWakeLock } from "../phone/awake";
import { RoomScreen } from "../room/RoomScreen";
import { broadcastLink } from "../route";
import { SeasonLink } from "../season/InTournament";
import { SeasonScreen } from "../season/SeasonScreen";
import { Icon } from "../ui/Icon";
import { Shell, Tabs } from "../ui/Shell";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import { Entrants } from "./arbiter/Entrants";
import { Sheet } from "./arbiter/Links";
import { NextStep } from "./arbiter/NextStep";
import { Setup } from "./arbiter/Setup";
import { summary, TournamentContext, useTournament } from "./context";
import { useFollower } from "./follower";
import { useAutoJoin } from "./joining";
import { MyPlace } from "./MyPlace";
import { Projector } from "./projector/Projector";
import { Rounds } from "./Rounds";
import { Rulings } from "./Rulings";
import { ForfeitDialog } from "./rulings/Forfeits";
import { Standings, Winner } from "./Standings";
import { tt } from "./texts";
import { Watch } from "./Watch";

const PUBLIC_TABS = { standings: Standings, tables: Rounds, rulings: Rulings };
const TABS = { ...PUBLIC_TABS, entrants: Entrants, setup: Setup };
type Tab = keyof typeof TABS;

/** A tournament's pages. The follower runs in every section, so an entrant never misses the call to a round. */
export function TournamentScreen({ id, section, detail }: { id: string; section: string; detail: string }) {
  const follower = useFollower(id);
  const { tournament, failure, entrant, arbiter, refused } = follower;
  // A projector may be driven from the browser of someone who plays.
  useAutoJoin(follower, section !== "screen");
  useEffect(() => (section === "play" ? () => follower.checkSeat() : undefined), [follower, section]);
  // A locked phone would miss the call to a round.
  useWakeLock(section === "screen" || (!!entrant && !!tournament && tournament.status < TournamentStatus.FINISHED));
  // A game goes on while the tournament cannot be read.
  if (section === "play" && entrant)
    return (
      <TournamentContext.Provider value={{ follower }}>
        <RoomScreen key={detail} client={entrant.client} roomId={detail} isTable={false} tournament={tournament} />
        {tournament && <ForfeitDialog roomId={detail} />}
      </TournamentContext.Provider>
    );
  if (failure && !follower.isOffline && refused.length > 0) return <StatusPage title={t.reasons.TOKEN_REVOKED} />;
  if (failure && (!tournament || !follower.isOffline)) return <ErrorPage failure={failure} />;
  if (!tournament) return <StatusPage title={t.connecting} />;
  if (section === "season")
    return <SeasonScreen which={{ case: "tournamentId", value: id }} read={(work) => follower.read(work)} />;
  if (section === "watch") return <Watch key={detail} code={detail} follower={follower} />;
  return (
    <TournamentContext.Provider value={{ follower }}>
      <div class="banner" role="status">
        {follower.isOffline && <p>{t.reasons.UNAVAILABLE}</p>}
      </div>
      {section === "screen" ? (
        <Projector />
      ) : section === "sheet" && arbiter ? (
        <Sheet />
      ) : (
        <Overview section={section} detail={detail} />
      )}
    </TournamentContext.Provider>
  );
}

function Overview({ section, detail }: { section: string; detail: string }) {
  const { follower, tournament, settings, link } = useTournament();
  const { arbiter } = follower;
  const tabs = Object.keys(arbiter ? TABS : PUBLIC_TABS) as Tab[];
  const atWork = arbiter && tournament.status < TournamentStatus.FINISHED;
  const usual = atWork ? (tournament.rounds.length > 0 ? "tables" : "entrants") : "standings";
  const tab = tabs.find((each) => each === section) ?? usual;
  const Section = TABS[tab];
  return (
    <Shell
      title={settings.title}
      subtitle={summary(tournament)}
      tools={
        <>
          {/* An entrant's page must stay open, to take them to their table. */}
          <a
            class="icon-button any-width"
            href={broadcastLink(tournament.id)}
            target={follower.entrant ? "_blank" : "_self"}
            title={broadcastTexts.broadcast}
            aria-label={broadcastTexts.broadcast}
          >
            <Icon name="eye" />
          </a>
          <a class="icon-button" href={link("screen")} title={tt.projector} aria-label={tt.projector}>
            <Icon name="screen" />
          </a>
        </>
      }
    >
      <SeasonLink />
      {follower.refused.map((pass) => (
        <div key={pass.role} class="card row refused">
          <p class="grow" role="alert">
            {tt.linkRefused(pass.name)}
          </p>
          <button type="button" class="button" onClick={() => follower.forget(pass)}>
            {tt.forget}
          </button>
        </div>
      ))}
      <Winner />
      <MyPlace />
      {arbiter && <NextStep />}
      <Tabs label={tt.sections} current={link(tab)} tabs={tabs.map((each) => [link(each), tt.tabs[each]])} />
      <Section detail={detail} />
    </Shell>
  );
}
