import { Client, create, GetServerInfoResponseSchema } from "@inktable/sdk";
import { appUrl } from "./page";

/** The server's public settings, read before the first page is rendered. */
export let server = create(GetServerInfoResponseSchema);

/** If the server does not answer, the app offers everything and the server later refuses what is switched off. */
export async function readServerInfo(): Promise<void> {
  server = await new Client(appUrl, { patienceMs: 0 }).server.getServerInfo().catch(() => server);
}
