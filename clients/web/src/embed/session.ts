/** Takes the parent's tokens and rooms. The parent owns a token's life, so the app neither stores nor renews it. */

import type { Refusal } from "@inktable/sdk";
import type { ParentMessage } from "@inktable/sdk/embed";
import { learnRights, onlyRoom } from "../access/rights";
import { suggestLanguage } from "../i18n";
import { borrowToken, noteSentToRoom, player } from "../identity";
import { isFramed, parameter } from "../page";
import { linkToRoom } from "../room/join/PlatformJoinPage";
import { HOME, LEAVE } from "../route";
import { watchExpiry } from "./expiry";
import { listenToParent, tellParent } from "./parent";
import { onTokenRefused, refusesToken } from "./refusals";
import { asOwnToken } from "./tokens";

interface Session {
  /** No page is shown, because the parent has yet to say who the user is. */
  isWaiting: boolean;
  /** Why the user could not enter. */
  failure?: unknown;
  /** Rises whenever the page must open afresh. */
  opening: number;
  onChange?: () => void;
}

export const session: Session = { isWaiting: isFramed && parameter("embed") !== null, opening: 0 };

let playerId = "";
/** The token with which the page was last opened, and the last that was reported as refused. */
let [openedWith, refusedToken] = ["", ""];
/** The page shows a refusal that another token may lift. */
let isStopped = false;
/** Where the parent sent the user, until they get there. Empty means whichever page the address names. */
let pendingRoom: string | undefined;
let lastToken = "";
// Messages are handled one after another, so a slow answer to one cannot undo a later one.
let queue = Promise.resolve();

export function startSession(): void {
  // A frame that reloads after its user left must not report that again.
  if (isFramed && location.hash === LEAVE) history.replaceState(null, "", HOME);
  listenToParent(enqueue);
  onTokenRefused((refusal, stopsPage) => {
    if (!playerId || session.failure) return;
    isStopped ||= stopsPage;
    if (stopsPage && player.client.token !== openedWith) open();
    else if (player.client.token !== refusedToken) refuse(player.client.token, refusal);
  });
}

export function retryEntering(): void {
  enqueue({ type: "token", token: lastToken });
}

function enqueue(message: ParentMessage): void {
  queue = queue.then(() => handle(message));
}

async function handle(message: ParentMessage): Promise<void> {
  if (message.type === "hello") return;
  if (message.type === "enter") {
    if (suggestLanguage(message.language ?? "")) return;
    pendingRoom = message.room ?? "";
  } else if (!playerId) pendingRoom ??= "";
  lastToken = message.token;
  try {
    const before = playerId;
    const token = await asOwnToken(message.token, Number.POSITIVE_INFINITY);
    playerId = await borrowToken(token);
    await Promise.all([watchExpiry(token), learnRights(player.client)]);
    if (pendingRoom !== undefined) await goTo(pendingRoom);
    else if (isStopped || playerId !== before) open();
  } catch (failure) {
    if (refusesToken(failure)) refuse(message.token, failure);
    // A fresh token that fails leaves the game running on the old one.
    if (pendingRoom !== undefined) show({ failure });
  }
}

async function goTo(named: string): Promise<void> {
  const room = named || (["", HOME, LEAVE].includes(location.hash) ? onlyRoom() : "");
  noteSentToRoom(!!(room || onlyRoom()));
  if (room) location.replace(await linkToRoom(room));
  else if (location.hash === LEAVE) location.replace(HOME);
  pendingRoom = undefined;
  open();
}

function open(): void {
  [openedWith, isStopped] = [player.client.token, false];
  show({ failure: undefined, opening: session.opening + 1 });
}

function show(change: Partial<Session>): void {
  Object.assign(session, change, { isWaiting: false });
  session.onChange?.();
}

function refuse(token: string, { reason }: Refusal): void {
  refusedToken = token;
  tellParent({ type: "tokenRefused", reason });
}
