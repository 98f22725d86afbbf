import { exitLink } from "../../embed/exit";
import { useChannel, useRoom } from "../context";
import { leaveRoom } from "./departures";

/** Returns the action that leaves the room for good, and goes to the page after it. */
export function useLeave(): () => Promise<void> {
  const { client, room } = useRoom();
  const live = useChannel();
  return async () => {
    live.close(); // Otherwise the server closes the channel with a refusal, which would be shown.
    await leaveRoom(client, room.id);
    location.assign(exitLink(room));
  };
}
