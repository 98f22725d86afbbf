import type { Ticket } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { permits } from "../access/rights";
import { gameOf } from "../games";
import { language, t } from "../i18n";
import { useChannel, useRoom } from "../room/context";
import { Action } from "../ui/Action";
import { openTicket, Waiting } from "./Waiting";

/** The queue for the room's game and its deck's language. An imported or multilingual deck names none, so the player's is used. */
function useQueue() {
  const { settings } = useRoom().room;
  const deckLanguage = settings?.deck.match(/-(en|pt-BR|it|es)$/)?.[1];
  return { game: gameOf(settings)?.name, language: deckLanguage ?? language };
}

/** The host's button that queues the whole room. `PartyWait` then shows every player the wait. */
export function QueueAsParty() {
  const { client, room } = useRoom();
  const queue = useQueue();
  if (!permits(client, "createRooms")) return null;
  return <Action onAction={() => client.matches.joinQueue({ ...queue, roomId: room.id })}>{t.queueAsParty}</Action>;
}

export function PartyWait() {
  const { client, room } = useRoom();
  const isConnected = useChannel().status === "open";
  const [ticket, setTicket] = useState<Ticket>();
  // The ticket is fetched again after a reconnection, so that an outage cannot leave a player out of the party's game.
  useEffect(() => {
    if (room.ticketId && isConnected)
      void openTicket(client).then((own) => own?.id === room.ticketId && setTicket(own));
  }, [client, room.ticketId, isConnected]);
  return ticket ? <Waiting key={ticket.id} client={client} first={ticket} onEnd={() => setTicket(undefined)} /> : null;
}

/** The button that joins the queue again after a quick match. */
export function PlayAgain() {
  const { client } = useRoom();
  const [ticket, setTicket] = useState<Ticket>();
  const queue = useQueue();
  if (!permits(client, "createRooms")) return null;
  return (
    <>
      <Action class="primary big" onAction={async () => setTicket((await client.matches.joinQueue(queue)).ticket)}>
        {t.playAgain}
      </Action>
      {ticket && <Waiting client={client} first={ticket} onEnd={() => setTicket(undefined)} />}
    </>
  );
}
