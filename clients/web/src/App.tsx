import { Home } from "./home/Home";
import { Lazy } from "./Lazy";
import { JoinPage } from "./room/join/JoinPage";
import { PlatformJoinPage } from "./room/join/PlatformJoinPage";
import { TableJoinPage } from "./room/join/TableJoinPage";
import { useRoute } from "./route";
import { Notices } from "./ui/Notices";

export function App() {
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
