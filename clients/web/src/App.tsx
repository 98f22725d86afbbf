import { Home } from "./home/Home";
import { Entrance } from "./room/Entrance";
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
      <Notices key={route.page} />
    </>
  );
}
