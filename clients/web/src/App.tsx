import { PLATFORM_EXIT } from "./embed/exit";
import { LeavePage } from "./embed/LeavePage";
import { retryEntering, session } from "./embed/session";
import { Home } from "./home/Home";
import { useRerender } from "./hooks";
import { t } from "./i18n";
import { Lazy } from "./Lazy";
import { JoinPage } from "./room/join/JoinPage";
import { PlatformJoinPage } from "./room/join/PlatformJoinPage";
import { TableJoinPage } from "./room/join/TableJoinPage";
import { DepartureNews } from "./room/leaving/DepartureNews";
import { useRoute } from "./route";
import { Notices } from "./ui/Notices";
import { ErrorPage, StatusPage } from "./ui/StatusPage";

export function App() {
  return (
    <>
      <DepartureNews />
      <Session />
    </>
  );
}

function Session() {
  session.onChange = useRerender();
  if (useRoute().page === "leave") return <LeavePage />;
  if (session.isWaiting) return <StatusPage title={t.connecting} />;
  if (session.failure) return <ErrorPage failure={session.failure} retry={retryEntering} exit={PLATFORM_EXIT} />;
  return <Pages key={session.opening} />;
}

function Pages() {
  const route = useRoute();
  return (
    <>
      {route.page === "home" && <Home />}
      {route.page === "room" && <JoinPage key={route.code} code={route.code} />}
      {route.page === "table" && <TableJoinPage key={route.room} room={route.room} />}
      {route.page === "enter" && (
        <PlatformJoinPage key={route.token + route.room} token={route.token} room={route.room} />
      )}
      {"parts" in route && <Lazy key={route.page} page={route.page} parts={route.parts} />}
      <Notices key={route.page} />
    </>
  );
}
