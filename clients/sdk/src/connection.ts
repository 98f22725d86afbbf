import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type Answer,
  FollowRequestSchema,
  type FollowResponse,
  FollowResponseSchema,
  type InkRefused,
} from "./gen/inktable/v1/live_pb.js";
import { Refusal, unavailable } from "./refusal.js";
import { Backoff, maySucceedLater, retryAfterMs } from "./retry.js";
import { SilenceLimit } from "./silence.js";
import type { TraceContext } from "./tracing.js";

const REQUEST_BYTES = 256 * 1024;
// A socket gets this much longer for its first message, because handshakes on a slow network take time.
const HANDSHAKE_MS = 5500;
// A socket can go on bringing messages while it carries none to the server, so a request has a limit of its own.
const ANSWER_MS = 10_000;
// These end the channel only if the client has not been given another token since the socket opened.
const ENDS_A_TOKEN = ["TOKEN_EXPIRED", "TOKEN_REVOKED"];

export type Outgoing = NonNullable<MessageInitShape<typeof FollowRequestSchema>["kind"]>;

export interface Listener {
  receive(message: FollowResponse): void;
  /** The connection dropped, and is being reopened. */
  disconnected(): void;
  /** The channel has closed for good. There is no refusal if `close` was called. */
  closed(refusal: Refusal | undefined): void;
}

/** Whoever has the player's current token. */
export interface TokenHolder {
  readonly token: string;
  /** Has a token replaced if it can, and resolves to whether `token` is now another. */
  replaceToken?(old: string): Promise<boolean>;
}

interface PendingRequest {
  encoded: ReturnType<typeof encode>;
  /** When it was last sent. */
  sentAt: number;
  resolve(answer: Answer): void;
  reject(refusal: Refusal): void;
}

function encode(kind: Outgoing, trace: TraceContext = {}) {
  return toBinary(FollowRequestSchema, create(FollowRequestSchema, { kind, ...trace }));
}

/** The live channel's WebSocket. It reconnects when it drops, and resends unanswered requests. */
export class Connection {
  /** Called, instead of the listener, when the server refuses ink that it will accept after a wait. */
  onInkDeferred: ((refused: InkRefused, waitMs: number) => void) | undefined;
  /** When the connection's token expires, by `performance.now`, once the server has warned of that. */
  expiresAt: number | undefined;
  private socket: WebSocket | undefined;
  private dropSocket: (() => void) | undefined;
  private ended: Refusal | undefined;
  /** The token that the server holds, and the latest that it was sent. */
  private token = "";
  private sentToken = "";
  private readonly silence = new SilenceLimit();
  private readonly pending = new Map<string, PendingRequest>();

  constructor(
    private readonly url: string,
    private readonly hello: Outgoing,
    private readonly listener: Listener,
    private readonly retryForMs: number,
    private readonly holder: TokenHolder,
  ) {
    void this.run();
  }

  close(): void {
    this.end(undefined);
  }

  /** Sends a message once. It is dropped if the connection is down. */
  send(kind: Outgoing, socket = this.socket): void {
    socket?.send(encode(kind));
  }

  /** Sends a move, a chat message or `attend` as often as it takes to get an answer. */
  async request(requestId: string, request: Outgoing, trace?: TraceContext): Promise<Answer["kind"]> {
    const encoded = encode(request, trace);
    // The server cannot read an oversized request's id, so its refusal could not be matched to this request.
    if (encoded.length > REQUEST_BYTES)
      throw new Refusal({ reason: "TOO_LARGE", message: "The message is too large." });
    const backoff = new Backoff(this.retryForMs);
    while (!this.ended) {
      const { kind } = await new Promise<Answer>((resolve, reject) => {
        this.pending.set(requestId, { encoded, sentAt: performance.now(), resolve, reject });
        this.socket?.send(encoded);
      });
      if (kind.case !== "error") return kind;
      await backoff.waitOrThrow(new Refusal(kind.value));
    }
    throw this.ended;
  }

  private async run(): Promise<void> {
    const backoff = new Backoff(this.retryForMs, undefined, maySucceedLater);
    try {
      // Node before 22 has no WebSocket of its own.
      const Socket = globalThis.WebSocket ?? ((await import("ws")).WebSocket as unknown as typeof WebSocket);
      while (!this.ended) {
        const refusal = await this.follow(new Socket(this.url), backoff);
        if (this.ended) return;
        const isRenewed = ENDS_A_TOKEN.includes(refusal.reason) && this.holder.token !== this.token;
        if (isRenewed || maySucceedLater(refusal)) this.listener.disconnected();
        if (!isRenewed) await backoff.waitOrThrow((await this.renewAfter(refusal)) ? unavailable() : refusal);
      }
    } catch (failure) {
      this.end(failure instanceof Refusal ? failure : new Refusal({ reason: "INTERNAL", message: String(failure) }));
    }
  }

  /** Asks for a fresh token if the refusal is its expiry, and resolves to whether one came. */
  private async renewAfter({ reason }: Refusal): Promise<boolean> {
    if (reason !== "TOKEN_EXPIRED" || !this.holder.replaceToken) return false;
    this.listener.disconnected();
    return this.holder.replaceToken(this.token);
  }

  /** Handles one socket's messages until it drops, and resolves with the reason. */
  private follow(socket: WebSocket, backoff: Backoff): Promise<Refusal> {
    return new Promise((resolve) => {
      const drop = (refusal = unavailable()) => {
        clearTimeout(silence);
        socket.onopen = socket.onmessage = socket.onclose = null;
        this.socket = undefined;
        socket.close();
        // A gateway of release 0.1.0, as met during an upgrade, looks for a room in every `hello`.
        const isTooOld =
          refusal.reason === "ROOM_NOT_FOUND" && this.hello.case === "hello" && this.hello.value.tournamentId;
        resolve(refusal.reason === "TOO_SLOW" || isTooOld ? unavailable() : refusal);
      };
      const dropSilent = () => {
        this.silence.noteExceeded();
        drop();
      };
      let silence = setTimeout(dropSilent, HANDSHAKE_MS + this.silence.ms);
      this.dropSocket = drop;
      socket.binaryType = "arraybuffer";
      socket.onerror = () => {}; // Every error is followed by a close, which is handled.
      socket.onclose = () => drop();
      socket.onopen = () => {
        [this.token, this.sentToken, this.expiresAt] = [this.holder.token, this.holder.token, undefined];
        this.send(this.hello, socket);
      };
      socket.onmessage = (event) => {
        clearTimeout(silence);
        this.silence.noteMessage();
        silence = setTimeout(dropSilent, this.silence.ms);
        const message = fromBinary(FollowResponseSchema, new Uint8Array(event.data));
        if (message.kind.case === "closing") return drop(new Refusal(message.kind.value));
        if (this.socket && ["heartbeat", "game", "answer"].includes(message.kind.case ?? "")) backoff.reset();
        this.handle(socket, message);
        if (this.socket && this.isAnswerOverdue()) drop();
      };
    });
  }

  private isAnswerOverdue(): boolean {
    const [oldest] = this.pending.values();
    return oldest !== undefined && performance.now() - oldest.sentAt >= ANSWER_MS;
  }

  private handle(socket: WebSocket, message: FollowResponse): void {
    if (message.kind.case === "answer") {
      this.pending.get(message.kind.value.requestId)?.resolve(message.kind.value);
      this.pending.delete(message.kind.value.requestId);
      return;
    }
    if (message.kind.case === "inkRefused" && message.kind.value.error) {
      const waitMs = retryAfterMs(message.kind.value.error);
      if (waitMs !== undefined) {
        this.onInkDeferred?.(message.kind.value, waitMs);
        return;
      }
    }
    if (message.kind.case === "tokenExpiring") {
      this.expiresAt = performance.now() + message.kind.value.expiresInMs;
      void this.holder.replaceToken?.(this.token).then(() => this.offerToken());
    } else if (message.kind.case === "tokenAccepted") {
      [this.token, this.expiresAt] = [this.sentToken, undefined];
    }
    this.offerToken();
    if (message.kind.case === "welcome") {
      this.socket = socket;
      for (const pending of this.pending.values()) {
        pending.sentAt = performance.now();
        socket.send(pending.encoded);
      }
    }
    this.listener.receive(message);
  }

  private offerToken(): void {
    if (this.expiresAt === undefined || this.holder.token === this.sentToken) return;
    this.sentToken = this.holder.token;
    this.send({ case: "token", value: this.sentToken });
  }

  private end(refusal: Refusal | undefined): void {
    if (this.ended) return;
    this.ended = refusal ?? unavailable();
    this.dropSocket?.();
    for (const { reject } of this.pending.values()) reject(this.ended);
    this.pending.clear();
    this.listener.closed(refusal);
  }
}
