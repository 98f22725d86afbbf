/** Reads the tokens that a platform hands over. Only the server checks them. */

import { Client } from "@inktable/sdk";
import { appUrl } from "../page";

/** A JWT's claims, or none if the text is not one. */
export function claimsOf(token: string): Record<string, unknown> {
  try {
    return JSON.parse(atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"))) ?? {};
  } catch {
    return {};
  }
}

/** Exchanges an OpenID Connect ID token for one of the server's own, which names no issuer and is passed on as it is. */
export async function asOwnToken(token: string, patienceMs: number): Promise<string> {
  if (claimsOf(token).iss === undefined) return token;
  const client = new Client(appUrl, { patienceMs });
  await client.signInWithIdToken(token);
  return client.token;
}
