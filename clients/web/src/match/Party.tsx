import type { Ticket } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { gameOf } from "../games";
import { language, t } from "../i18n";
import { useRoom } from "../room/context";
import { Action } from "../ui/Action";
import { openTicket, Waiting } from "./Waiting";

/** The room's game, in the language of its deck. A host's own words have none in their name. */
function useQueue() {
  const { settings } = useRoom().room;
  const deckLanguage = settings?.deck.match(/-(en|pt-BR|it)$/)?.[1];
  return { game: gameOf(settings)?.name, language: deckLanguage ?? language };
}

/** The host's button. Every player then sees the wait, by `PartyWait`. */
export function QueueAsParty() {
  const { client, room } = useRoom();
  const queue = useQueue();
  return <Action does={() => client.matches.joinQueue({ ...queue, roomId: room.id })}>{t.queueAsParty}</Action>;
}

export function PartyWait() {
  const { client, room } = useRoom();
  const [ticket, setTicket] = useState<Ticket>();
  useEffect(() => {
    if (room.ticketId) void openTicket(client).then((own) => own?.id === room.ticketId && setTicket(own));
  }, [client, room.ticketId]);
  return ticket ? <Waiting key={ticket.id} client={client} first={ticket} onEnd={() => setTicket(undefined)} /> : null;
}

/** After a quick match. */
export function PlayAgain() {
  const { client } = useRoom();
  const [ticket, setTicket] = useState<Ticket>();
  const queue = useQueue();
  return (
    <>
      <Action class="primary big" does={async () => setTicket((await client.matches.joinQueue(queue)).ticket)}>
        {t.playAgain}
      </Action>
      {ticket && <Waiting client={client} first={ticket} onEnd={() => setTicket(undefined)} />}
    </>
  );
}
