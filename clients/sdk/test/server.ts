/** A scripted server behind the global `WebSocket` and `fetch`, on fake timers. The SDK runs unchanged against it. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { afterEach, beforeEach, vi } from "vitest";
import {
  Client,
  type FollowRequest,
  FollowRequestSchema,
  FollowResponseSchema,
  GameStatus,
  ListEventsRequestSchema,
  ListEventsResponseSchema,
  type Live,
} from "../src/index.js";

type Message = NonNullable<MessageInitShape<typeof FollowResponseSchema>["kind"]>;
type Request = FollowRequest["kind"];

interface Update {
  version: number;
  /** The version that the update's events follow. By default the one before `version`. */
  afterVersion?: number;
  gameId?: string;
  round?: number;
  status?: GameStatus;
}

export const GAME = "game-1";
/** How long the client retries a single call. */
export const CALL_PATIENCE_MS = 2000;

/** The scripted game's events: one for each version. */
function eventsBetween(afterVersion: number, untilVersion: number) {
  return Array.from({ length: untilVersion - afterVersion }, (_, index) => ({ version: afterVersion + index + 1 }));
}

export class Socket {
  isClosed = false;
  onopen: (() => void) | null = null;
  onclose: (() => void) | null = null;
  onmessage: ((event: { data: Uint8Array }) => void) | null = null;
  private readonly requests: Request[] = [];

  constructor() {
    server.sockets.push(this);
  }

  send(data: Uint8Array): void {
    this.requests.push(fromBinary(FollowRequestSchema, data).kind);
  }

  close(): void {
    this.isClosed = true;
  }

  /** The requests of one kind that the client has sent on this socket. */
  sent<Case extends Request["case"]>(kind: Case) {
    const values = this.requests.filter((request) => request.case === kind).map((request) => request.value);
    return values as Extract<Request, { case: Case }>["value"][];
  }

  push(kind: Message): void {
    this.onmessage?.({ data: toBinary(FollowResponseSchema, create(FollowResponseSchema, { kind })) });
  }

  /** Opens the socket, and sends what a gateway sends first. */
  accept(update: Update): this {
    this.onopen?.();
    this.push({ case: "welcome", value: { playerId: "ana", penEpoch: BigInt(server.sockets.length) } });
    this.push({ case: "room", value: { id: "room", version: 7, gameId: update.gameId ?? GAME } });
    this.update({ afterVersion: update.version, ...update }, [{ name: "Ana" }]);
    return this;
  }

  update(update: Update, players: { name: string }[] = []): void {
    const { version, afterVersion = version - 1, gameId = GAME, round = 1, status = GameStatus.PLAYING } = update;
    server.versions.set(gameId, Math.max(version, server.versions.get(gameId) ?? 0));
    const view = { gameId, version, seat: 0, public: { table: { round, status } } };
    this.push({ case: "game", value: { view, afterVersion, events: eventsBetween(afterVersion, version), players } });
  }

  tick(): void {
    this.push({ case: "tick", value: { gameId: GAME } });
  }
}

class Server {
  readonly sockets: Socket[] = [];
  /** Each game's latest version, up to which `ListEvents` answers. */
  readonly versions = new Map<string, number>();
  /** When each `ListEvents` call came. */
  readonly callTimes: number[] = [];
  /** While this is set, `ListEvents` is refused with it. */
  refusal: { reason: string; metadata?: Record<string, string> } | undefined;

  get socket(): Socket {
    return this.sockets.at(-1) as Socket;
  }

  /** Drops the connection, and accepts the client's next one. */
  async reconnect(update: Update): Promise<Socket> {
    const dropped = this.socket;
    dropped.onclose?.();
    await vi.advanceTimersByTimeAsync(1000);
    if (this.socket === dropped) throw new Error("The client did not reconnect.");
    return this.socket.accept(update);
  }

  /** Lets time pass, with the heartbeats that keep the connection open. */
  async idle(ms: number): Promise<void> {
    for (let leftMs = ms; leftMs > 0; leftMs -= 1000) {
      this.socket.push({ case: "heartbeat", value: {} });
      await vi.advanceTimersByTimeAsync(Math.min(leftMs, 1000));
    }
  }

  /** Answers in the Connect protocol. The body is read without streams, which fake timers do not drive. */
  listEvents(body: Uint8Array) {
    this.callTimes.push(performance.now());
    const details = [{ type: "google.rpc.ErrorInfo", value: "", debug: this.refusal }];
    if (this.refusal) {
      const headers = new Headers({ "content-type": "application/json" });
      return { status: 400, headers, json: async () => ({ code: "failed_precondition", details }) };
    }
    const { gameId, afterVersion } = fromBinary(ListEventsRequestSchema, body);
    const events = eventsBetween(afterVersion, this.versions.get(gameId) ?? 0);
    const bytes = toBinary(ListEventsResponseSchema, create(ListEventsResponseSchema, { events }));
    const headers = new Headers({ "content-type": "application/proto" });
    return { status: 200, headers, arrayBuffer: async () => bytes };
  }
}

export let server: Server;

beforeEach(() => {
  server = new Server();
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", Socket);
  vi.stubGlobal("fetch", async (_url: string, { body }: { body: Uint8Array }) => server.listEvents(body));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** Opens a live channel to a game at version 1. */
export function connect(options: { patienceMs?: number } = {}): { client: Client; live: Live } {
  const client = new Client("http://inktable.test", { token: "first", patienceMs: CALL_PATIENCE_MS });
  const live = client.live("room", options);
  server.socket.accept({ version: 1 });
  return { client, live };
}
