/** Passes a refusal of the token from wherever it is shown to the session, which tells the parent. */

import { Refusal } from "@inktable/sdk";

const OF_THE_TOKEN = [
  "UNAUTHENTICATED",
  "TOKEN_EXPIRED",
  "TOKEN_REVOKED",
  "PLAYER_BANNED",
  "GUESTS_NOT_ALLOWED",
  "ID_TOKEN_INVALID",
  "OIDC_OFF",
];

type Listener = (refusal: Refusal, stopsPage: boolean) => void;

let listener: Listener | undefined;

/** Whether the server refuses the token or its holder, whatever is asked. */
export function refusesToken(failure: unknown): failure is Refusal {
  return failure instanceof Refusal && OF_THE_TOKEN.includes(failure.reason);
}

export function onTokenRefused(listen: Listener): void {
  listener = listen;
}

/** Called with every failure that the user is shown. */
export function noteFailure(failure: unknown, stopsPage: boolean): void {
  if (refusesToken(failure)) listener?.(failure, stopsPage);
}
