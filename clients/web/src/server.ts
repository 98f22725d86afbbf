import { Client, create, GetServerInfoResponseSchema } from "@inktable/sdk";

/** What the server says of itself. It is read before the first page is drawn. */
export let server = create(GetServerInfoResponseSchema);

/** Without an answer everything is offered, and the server refuses what it must. */
export async function readServerInfo(): Promise<void> {
  server = await new Client(location.origin, { patienceMs: 0 }).server.getServerInfo().catch(() => server);
}
