/** Tells a room that the player has left it, however long the network takes to return, and through any reload. */

import { Client, Refusal } from "@inktable/sdk";
import { isTokenBorrowed } from "../../identity";
import { appUrl } from "../../page";
import { readShared, writeShared } from "../../storage";

const KEPT = 8;
const RETRY_EVERY_MS = 2000;
// No game waits this long for a player, and by then they may have come back on another device.
const GIVE_UP_MS = 3_600_000;
// A departure that is quicker than this needs no remark.
const QUIET_MS = 1500;
const ALREADY_OUT = ["NOT_IN_ROOM", "ROOM_CLOSED", "ROOM_NOT_FOUND"];

interface Departure {
  /** The same for every try, from any tab, so that a late repeat cannot undo a return to the room. */
  requestId: string;
  roomId: string;
  token: string;
  atMs: number;
}

type News = { kind: "waiting" } | { kind: "sent" } | { kind: "failed"; failure: unknown };

/** What the page has to say about a departure that was slow or failed. */
export const departures: { news?: News | undefined; onChange?: () => void } = {};
const sending = new Map<string, Promise<void>>();

export function setNews(news: News | undefined): void {
  departures.news = news;
  departures.onChange?.();
}

/** Resolves once the room knows, or has been slow enough that the page should move on and say so. */
export async function leaveRoom(client: Client, roomId: string): Promise<void> {
  const atMs = Date.now();
  const departure = { requestId: `leave-${roomId}-${atMs}`, roomId, token: client.token, atMs };
  // A frame's token is its parent's, and is never stored.
  if (!isTokenBorrowed) store([...stored(), departure].slice(-KEPT));
  await Promise.race([send(departure, client), sleep(QUIET_MS)]);
}

/** Sends the stored departures, and resolves once none is left. Joining waits for this, or it could be undone. */
export async function sendDepartures(): Promise<void> {
  for (const departure of stored()) void send(departure);
  await Promise.all(sending.values());
}

function send(departure: Departure, client?: Client): Promise<void> {
  const { requestId } = departure;
  const sent = sending.get(requestId) ?? sendAndReport(departure, client);
  sending.set(requestId, sent);
  return sent;
}

async function sendAndReport(departure: Departure, client: Client | undefined): Promise<void> {
  const slow = setTimeout(() => setNews({ kind: "waiting" }), QUIET_MS);
  const failure = await keepTrying(departure, client);
  clearTimeout(slow);
  sending.delete(departure.requestId);
  store(stored().filter(({ requestId }) => requestId !== departure.requestId));
  if (failure) setNews({ kind: "failed", failure });
  else if (sending.size === 0 && (!client || departures.news?.kind === "waiting")) setNews({ kind: "sent" });
}

/** Resolves with the failure, if it is final. */
async function keepTrying({ requestId, roomId, token, atMs }: Departure, client: Client | undefined): Promise<unknown> {
  while (Date.now() - atMs < GIVE_UP_MS) {
    try {
      // The room's client may have been given a fresh token meanwhile.
      await new Client(appUrl, { token: client?.token ?? token, patienceMs: 0 }).rooms.leaveRoom({ requestId, roomId });
      return undefined;
    } catch (failure) {
      if (!(failure instanceof Refusal)) return failure;
      if (ALREADY_OUT.includes(failure.reason)) return undefined;
      if (!failure.isRetryable) return failure;
    }
    await sleep(RETRY_EVERY_MS);
  }
  return new Refusal({ reason: "UNAVAILABLE", message: "The server did not answer in time." });
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function stored(): Departure[] {
  try {
    return (JSON.parse(readShared("departures")) as Departure[]).filter((each) => each.requestId);
  } catch {
    return [];
  }
}

function store(all: Departure[]): void {
  writeShared("departures", JSON.stringify(all));
}
