import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { LanguagePicker } from "../home/Fields";
import { useRerender } from "../hooks";
import { IconButton } from "../ui/Icon";
import { Notices } from "../ui/Notices";
import { Logo } from "../ui/Symbols";
import { count } from "./format";
import { GamePage } from "./games/GamePage";
import { Games } from "./games/Games";
import { REFRESH_MS, useLoad } from "./loading";
import { Audit } from "./pages/Audit";
import { Overview } from "./pages/Overview";
import { PlayerPage } from "./pages/PlayerPage";
import { Players } from "./pages/Players";
import { RoomPage } from "./pages/RoomPage";
import { Rooms } from "./pages/Rooms";
import { SignIn } from "./pages/SignIn";
import { WebhookPage } from "./pages/WebhookPage";
import { Webhooks } from "./pages/Webhooks";
import { Page } from "./parts/Page";
import { ReportPage } from "./reports/ReportPage";
import { Reports } from "./reports/Reports";
import { link, type Route, type Section, useRoute } from "./route";
import { api, may, type Scope, session, signOut } from "./session";
import { texts } from "./texts";

interface SectionDefinition {
  name: Section;
  title: string;
  scope?: Scope;
  /** The outline of its icon. */
  icon: string;
  page(route: Route): ComponentChildren;
}

const SECTIONS: SectionDefinition[] = [
  { name: "", title: texts.overview.title, icon: "M5 20v-8M12 20V4M19 20v-12", page: () => <Overview /> },
  {
    name: "reports",
    title: texts.reports.title,
    scope: "moderation",
    icon: "M5 21V4h14l-3 5 3 5H5",
    page: ({ id, filters }) => (id ? <ReportPage id={id} /> : <Reports closed={filters.has("closed")} />),
  },
  {
    name: "players",
    title: texts.players.title,
    scope: "moderation",
    icon: "M12 12a4 4 0 100-8 4 4 0 000 8zM4 21c1-4 4-5.5 8-5.5s7 1.5 8 5.5",
    page: ({ id, filters }) => (id ? <PlayerPage id={id} /> : <Players filters={filters} />),
  },
  {
    name: "rooms",
    title: texts.rooms.title,
    scope: "moderation",
    icon: "M4 5h16v11H11l-5 4v-4H4z",
    page: ({ id }) => (id ? <RoomPage idOrCode={id} /> : <Rooms />),
  },
  {
    name: "games",
    title: texts.games.title,
    scope: "games",
    icon: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
    page: ({ id, more, filters }) =>
      id ? <GamePage id={id} startMs={/^\d+$/.test(more) ? Number(more) : undefined} /> : <Games filters={filters} />,
  },
  {
    name: "webhooks",
    title: texts.webhooks.title,
    scope: "webhooks",
    icon: "M13 3L5 14h6l-1 7 9-11h-6z",
    page: ({ id }) => (id ? <WebhookPage id={id} /> : <Webhooks />),
  },
  {
    name: "audit",
    title: texts.audit.title,
    scope: "audit",
    icon: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
    page: ({ filters }) => <Audit filters={filters} />,
  },
];

export function Console() {
  session.onChange = useRerender();
  const route = useRoute();
  if (!session.key) return <SignIn />;
  return (
    <div class="console">
      <Sidebar key={session.key.keyId} current={route.section} />
      <main key={`${route.section}/${route.id}/${route.more}`}>{pageOf(route)}</main>
      <Notices />
    </div>
  );
}

function pageOf(route: Route): ComponentChildren {
  const section = SECTIONS.find(({ name }) => name === route.section);
  if (section && (!section.scope || may(section.scope))) return section.page(route);
  return (
    <Page title={section?.title ?? texts.noPage} back={[link(""), texts.overview.title]}>
      {section?.scope && <p class="panel empty">{texts.needsScope(section.scope)}</p>}
    </Page>
  );
}

function Sidebar({ current }: { current: string }) {
  const [expanded, setExpanded] = useState(false);
  const queue = useLoad(
    async () => (may("moderation") ? (await api.reports.listReports({ pageSize: 1 })).openCount : 0),
    [],
    REFRESH_MS.list,
  );
  return (
    <header class={expanded ? "sidebar expanded" : "sidebar"}>
      <div class="brand">
        <Logo />
        <IconButton icon="menu" label={texts.menu} pressed={expanded} onClick={() => setExpanded(!expanded)} />
      </div>
      <nav aria-label={texts.console}>
        {SECTIONS.filter(({ scope }) => !scope || may(scope)).map(({ name, title, icon }) => (
          <a
            key={name}
            href={link(name)}
            aria-current={name === current ? "page" : undefined}
            onClick={() => setExpanded(false)}
          >
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
              <path d={icon} />
            </svg>
            <span class="grow">{title}</span>
            {name === "reports" && !!queue.value && <span class="tag gold">{count(queue.value)}</span>}
          </a>
        ))}
      </nav>
      <div class="account stack">
        <p>
          <bdi class="name">{session.key?.name}</bdi>
          <small>{session.key?.scopes.join(", ")}</small>
        </p>
        <LanguagePicker />
        <button type="button" class="button" onClick={() => signOut()}>
          {texts.signIn.signOut}
        </button>
      </div>
    </header>
  );
}
