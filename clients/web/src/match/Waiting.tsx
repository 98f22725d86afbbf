import { type Client, Refusal, type Ticket } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { minutes } from "../format";
import { gameNamed } from "../games";
import { languageName, t } from "../i18n";
import { roomLink } from "../route";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { report } from "../ui/Notices";

const POLL_EVERY_MS = 700;

/** The tickets whose tables this page has gone to. Coming back from one must not lead there again. */
const followed = new Set<string>();

/** The ticket that the player is waiting with, or whose table they have yet to go to. */
export async function openTicket(client: Client): Promise<Ticket | undefined> {
  const ticket = await client.matches.getTicket().then(
    (response) => response.ticket,
    () => undefined,
  );
  return ticket && !followed.has(ticket.id) ? ticket : undefined;
}

/** Keeps a place in the queue while it is shown, and goes to the table when there is one. */
export function Waiting({ client, first, onEnd }: { client: Client; first: Ticket; onEnd: () => void }) {
  const [ticket, setTicket] = useState(first);
  const show = (next: Ticket | undefined) => next && setTicket(next);

  useEffect(() => {
    let stopped = false;
    const poll = async () => {
      while (!stopped) {
        try {
          const response = await client.matches.getTicket();
          if (!stopped) show(response.ticket);
        } catch (failure) {
          if (stopped) return;
          if (!(failure instanceof Refusal && failure.reason === "UNAVAILABLE")) {
            onEnd();
            // The delay lets this dialog close first. Otherwise the notice would appear in it and vanish with it.
            return void setTimeout(() => report(failure), 100);
          }
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_EVERY_MS));
      }
    };
    void poll();
    return () => {
      stopped = true;
    };
  }, [client]);

  useEffect(() => {
    if (!ticket.roomCode) return;
    followed.add(ticket.id);
    location.assign(roomLink(ticket.roomCode));
    onEnd();
  }, [ticket.roomCode]);

  const cancel = async () => {
    // The server returns the ticket if it is too late to leave the queue.
    const late = (await client.matches.leaveQueue({ ticketId: ticket.id })).ticket;
    late ? show(late) : onEnd();
  };
  const acceptBots = async () => show((await client.matches.acceptBots({ ticketId: ticket.id })).ticket);
  return (
    <Dialog title={t.quickMatch} onClose={() => cancel().catch(report)}>
      <p>
        <b>{gameNamed(ticket.game)?.title ?? ticket.game}</b> · {languageName(ticket.language)}
      </p>
      <p class="waited" role="timer" aria-label={t.waited}>
        {minutes(Math.max(ticket.waitedMs - 999, 0))}
      </p>
      <div class="stack" role="status">
        <p>
          {ticket.botsAccepted || !ticket.waitingCount ? t.settingTable : t.lookingForPlayers(ticket.waitingCount)}{" "}
          {ticket.playerIds.length > 1 && t.partyStaysTogether(ticket.playerIds.length)}
        </p>
        {ticket.botsOffered && !ticket.botsAccepted && <p class="note">{t.botsOffer}</p>}
      </div>
      <div class="row fill">
        {ticket.botsOffered && !ticket.botsAccepted && (
          <Action class="primary" onAction={acceptBots}>
            {t.fillWithBots}
          </Action>
        )}
        <Action onAction={cancel}>{t.cancel}</Action>
      </div>
    </Dialog>
  );
}
