import { TournamentStatus } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { Doorstep, Turned } from "../room/Doorstep";
import { RoomScreen } from "../room/RoomScreen";
import { tournamentLink } from "../route";
import { playCue } from "../sound";
import { Icon } from "../ui/Icon";
import { Shell, Tabs } from "../ui/Shell";
import { EventContext, summary, useEvent } from "./context";
import { Desk } from "./Desk";
import { Entrants } from "./Entrants";
import { type Follower, useFollower } from "./follow";
import { Sheet } from "./Links";
import { MyPlace } from "./MyPlace";
import { Projector } from "./Projector";
import { Rounds } from "./Rounds";
import { Rulings } from "./Rulings";
import { Setup } from "./Setup";
import { Standings } from "./Standings";
import { tt } from "./texts";
import { Watch } from "./Watch";

const PUBLIC_TABS = { standings: Standings, tables: Rounds, rulings: Rulings };
const TABS = { ...PUBLIC_TABS, entrants: Entrants, setup: Setup };
type Tab = keyof typeof TABS;

/** Whatever section is open, the entrant's calls are answered. */
export function Event({ id, section, detail }: { id: string; section: string; detail: string }) {
  const follower = useFollower(id);
  const { tournament, failure, entrant, arbiter, refused } = follower;
  useSummons(follower, section);
  // A game goes on while the tournament cannot be read.
  if (section === "play" && entrant)
    return <RoomScreen key={detail} client={entrant.client} roomId={detail} isTable={false} />;
  if (failure && !follower.isCutOff && refused.length > 0) return <Doorstep title={t.reasons.TOKEN_REVOKED} />;
  if (failure && (!tournament || !follower.isCutOff)) return <Turned failure={failure} />;
  if (!tournament) return <Doorstep title={t.connecting} />;
  if (section === "watch") return <Watch key={detail} code={detail} follower={follower} />;
  return (
    <EventContext.Provider value={{ follower }}>
      <div class="banner" role="status">
        {follower.isCutOff && <p>{t.reasons.UNAVAILABLE}</p>}
      </div>
      {section === "screen" ? (
        <Projector />
      ) : section === "sheet" && arbiter ? (
        <Sheet />
      ) : (
        <Overview section={section} detail={detail} />
      )}
    </EventContext.Provider>
  );
}

/** Takes the entrant into each of their games, once, so that they can step out and look at the standings. */
function useSummons(follower: Follower, section: string): void {
  const { id, myTable } = follower;
  const roomId = myTable?.roomId;
  const entered = useRef("");
  useEffect(() => {
    // A projector may be driven from the browser of someone who plays.
    if (!roomId || entered.current === roomId || section === "screen") return;
    entered.current = roomId;
    playCue("begin");
    location.assign(tournamentLink(id, "play", roomId));
  }, [id, roomId, section]);
  useEffect(() => (section === "play" ? () => follower.checkSeat() : undefined), [follower, section]);
}

function Overview({ section, detail }: { section: string; detail: string }) {
  const { follower, tournament, settings, link } = useEvent();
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
        <a class="icon-button" href={link("screen")} title={tt.projector} aria-label={tt.projector}>
          <Icon name="screen" />
        </a>
      }
    >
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
      <MyPlace />
      {arbiter && <Desk />}
      <Tabs label={tt.sections} current={link(tab)} tabs={tabs.map((each) => [link(each), tt.tabs[each]])} />
      <Section detail={detail} />
    </Shell>
  );
}
