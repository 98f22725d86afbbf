import { Home } from "./home/Home";
import { Lazy } from "./Lazy";
import { Entrance } from "./room/Entrance";
import { PlatformEntrance } from "./room/PlatformEntrance";
import { TableEntrance } from "./room/TableEntrance";
import { useRoute } from "./route";
import { Notices } from "./ui/Notices";

export function App() {
  const route = useRoute();
  return (
    <>
      {route.page === "home" && <Home />}
      {route.page === "room" && <Entrance key={route.code} code={route.code} />}
      {route.page === "table" && <TableEntrance key={route.room} room={route.room} />}
      {route.page === "enter" && (
        <PlatformEntrance key={route.token + route.room} token={route.token} room={route.room} />
      )}
      {"parts" in route && <Lazy key={route.page} page={route.page} parts={route.parts} />}
      <Notices key={route.page} />
    </>
  );
}
