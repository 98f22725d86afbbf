import { type Clock, clockAfter } from "./clock.js";
import { Connection, type Outgoing, type TokenHolder } from "./connection.js";
import { Drawing, type StrokeStyle } from "./drawing.js";
import { EventQueue, type FetchEvents, type VersionRange } from "./events.js";
import type { Move } from "./games/table.js";
import type { ChatMessage } from "./gen/inktable/v1/chat_pb.js";
import type { Withheld } from "./gen/inktable/v1/content_pb.js";
import type { Event, PlayResponse, View } from "./gen/inktable/v1/game_pb.js";
import type { FollowResponse, GameUpdate, InkRefused } from "./gen/inktable/v1/live_pb.js";
import type { Player } from "./gen/inktable/v1/player_pb.js";
import type { Room } from "./gen/inktable/v1/room_pb.js";
import { type ClockReading, GameStatus, type Table } from "./gen/inktable/v1/table_pb.js";
import type { InkStore } from "./ink-store.js";
import { type OpenStroke, Pen } from "./pen.js";
import { Refusal, unavailable } from "./refusal.js";
import { newRequestId } from "./retry.js";
import { type InjectTrace, traceContext } from "./tracing.js";
import { type Truthy, waitOnChannel } from "./waiting.js";
import { hideWithheld, nothingWithheld } from "./withheld.js";

const CHAT_KEPT = 200;

export type LiveStatus = "connecting" | "open" | "reconnecting" | "closed";

/** The part of a `Client` that a live channel uses. */
interface LiveClient extends TokenHolder {
  readonly url: string;
  readonly injectTrace?: InjectTrace | undefined;
  events: FetchEvents;
}

interface Listeners {
  /** The status, the room, the view, a name, the chat, `withheld` or `tokenExpiresInMs` changed. Ink has `Drawing.watch`. */
  change: () => void;
  /** Each event that you may see from your first view of a game on, once and in order. */
  event: (event: Event) => void;
  /**
   * Events that were missed while disconnected cannot be fetched: the refusal is final, the channel has closed, or its
   * `patienceMs` has run out. This listener is called in their place in the order, and later events follow.
   */
  eventsLost: (refusal: Refusal, range: VersionRange) => void;
  /** Some of your ink was refused for good. */
  inkRefused: (refusal: Refusal) => void;
}

/** A room and its game as they happen. Its fields are kept current through any number of reconnections. */
export class Live {
  status: LiveStatus = "connecting";
  /** Why the status is "closed", unless you closed it. */
  failure: Refusal | undefined;
  playerId = "";
  room: Room | undefined;
  view: View | undefined;
  /** The game's players by seat, and then those who held a seat before them. */
  players: Player[] = [];
  /** The latest chat messages, oldest first. One that was taken down is `withheld`, and has no text. */
  chat: ChatMessage[] = [];
  /** What moderators have taken down from this game. The view and the drawings already lack it. */
  withheld: Withheld = nothingWithheld();
  private readonly connection: Connection;
  private readonly pen: Pen;
  private readonly events: EventQueue;
  private readonly drawings = new Map<number, Drawing>();
  private readonly listeners = {
    change: new Set(),
    event: new Set(),
    eventsLost: new Set(),
    inkRefused: new Set(),
  } as {
    [Name in keyof Listeners]: Set<Listeners[Name]>;
  };
  private readonly waiters = new Set<() => void>();
  private reading: ClockReading | undefined;
  private readAt = 0;

  constructor(
    private readonly client: LiveClient,
    readonly roomId: string,
    retryForMs: number,
    inkStore?: InkStore,
  ) {
    const listener = {
      receive: (message: FollowResponse) => this.receive(message),
      disconnected: () => this.setStatus("reconnecting"),
      closed: (refusal: Refusal | undefined) => {
        this.failure = refusal;
        this.pen.endStroke();
        this.events.stopRetrying();
        this.setStatus("closed");
      },
    };
    const roomVersion = () => this.room?.version ?? 0;
    const value = {
      roomId,
      // Getters, so that each reconnection sends the current values.
      get roomVersion() {
        return roomVersion();
      },
      get token() {
        return client.token;
      },
    };
    const hello = { case: "hello", value } as const;
    this.connection = new Connection(`${client.url.replace(/^http/, "ws")}/live`, hello, listener, retryForMs, client);
    this.pen = new Pen(this.connection, (canvasId) => this.drawing(canvasId), inkStore);
    this.events = new EventQueue(
      (gameId, afterVersion) => client.events(gameId, afterVersion),
      {
        event: (event, gameId) =>
          callEach(this.listeners.event, gameId === this.withheld.gameId ? hideWithheld(event, this.withheld) : event),
        lost: (refusal, range) =>
          this.listeners.eventsLost.size > 0
            ? callEach(this.listeners.eventsLost, refusal, range)
            : console.error(refusal),
        rangeDone: () => callEach(this.waiters),
      },
      retryForMs,
    );
  }

  get table(): Table | undefined {
    return this.view?.public?.table;
  }

  /** The id of the canvas that you may draw on now. */
  get myCanvas(): number | undefined {
    if (this.table?.status !== GameStatus.PLAYING) return undefined;
    const id = this.table.canvases.find((canvas) => canvas.open && canvas.penSeat === this.view?.seat)?.id;
    return id !== undefined && this.withheld.canvasIds.includes(id) ? undefined : id;
  }

  /** The game clock now. The device's date and time play no part. */
  get clock(): Clock {
    return clockAfter(this.reading, performance.now() - this.readAt);
  }

  /** Set from the server's warning that the token will expire, until the client has a fresh one. */
  get tokenExpiresInMs(): number | undefined {
    const { expiresAt } = this.connection;
    return expiresAt && Math.max(0, expiresAt - performance.now());
  }

  /** Adds a listener. Returns the function that removes it. */
  on<Name extends keyof Listeners>(name: Name, listener: Listeners[Name]): () => void {
    this.listeners[name].add(listener);
    return () => this.listeners[name].delete(listener);
  }

  /** Resolves with the condition's first truthy value, checked after each message. Rejects if the channel closes. */
  waitFor<T>(condition: () => T): Promise<Truthy<T>> {
    return waitOnChannel(this, this.waiters, condition);
  }

  /** Makes a move exactly once, in the round of `seen`. When it resolves, `view` shows the move. */
  async play(kind: Move, seen = this.view): Promise<PlayResponse> {
    const [requestId, gameId] = [newRequestId(), seen?.gameId];
    const move = { kind, round: kind.case === "table" ? 0 : seen?.public?.table?.round };
    const answer = await this.request(requestId, { case: "play", value: { requestId, gameId, move } });
    const response = answer.value as PlayResponse;
    await this.waitFor(() => this.view && (this.view.gameId !== gameId || this.view.version >= response.version));
    return response;
  }

  async say(text: string): Promise<void> {
    const requestId = newRequestId();
    await this.request(requestId, { case: "chat", value: { requestId, roomId: this.roomId, text } });
  }

  /** The drawing on one of this round's canvases. */
  drawing(canvasId: number): Drawing {
    const drawing = this.drawings.get(canvasId) ?? new Drawing();
    this.drawings.set(canvasId, drawing);
    return drawing;
  }

  beginStroke(canvasId: number, style: StrokeStyle): OpenStroke {
    return this.pen.beginStroke(canvasId, style);
  }

  undo(canvasId: number): void {
    this.pen.addEdit(canvasId, "undo");
  }

  clear(canvasId: number): void {
    this.pen.addEdit(canvasId, "clear");
  }

  /** Resolves once all of your ink is stored or refused. */
  async inkSettled(): Promise<void> {
    await this.waitFor(() => this.pen.isFlushed);
  }

  close(): void {
    this.pen.endStroke();
    this.connection.close();
  }

  private request(requestId: string, kind: Outgoing) {
    return this.connection.request(requestId, kind, traceContext(this.client.injectTrace));
  }

  private setStatus(status: LiveStatus): void {
    this.status = status;
    this.changed();
  }

  private changed(): void {
    for (const listener of [...this.listeners.change, ...this.waiters]) listener();
  }

  private receive({ kind }: FollowResponse): void {
    const inThisGame = kind.value !== undefined && "gameId" in kind.value && kind.value.gameId === this.view?.gameId;
    if (kind.case === "welcome") {
      this.playerId = kind.value.playerId;
      if (kind.value.penEpoch > this.pen.epoch) this.pen.epoch = kind.value.penEpoch;
      this.setStatus("open");
    } else if (kind.case === "room" && kind.value.version >= (this.room?.version ?? 0)) {
      // An equal version is accepted, because a member's name can change without a new version.
      this.room = kind.value;
      if (this.view && !this.room.gameId) this.dropLostGame();
      this.changed();
    } else if (kind.case === "chat") {
      this.addChat(kind.value);
    } else if (kind.case === "tokenExpiring" || kind.case === "tokenAccepted") {
      this.changed();
    } else if (kind.case === "renamed") {
      this.rename(kind.value);
    } else if (kind.case === "game") {
      this.update(kind.value);
    } else if (kind.case === "tick" && inThisGame && kind.value.version >= (this.view?.version ?? 0)) {
      this.read(kind.value.clock);
    } else if (kind.case === "ink" && inThisGame) {
      for (const chunk of kind.value.chunks) {
        if (!this.withheld.canvasIds.includes(chunk.canvasId)) this.drawing(chunk.canvasId).add(chunk);
      }
    } else if (kind.case === "withheld" && inThisGame) {
      this.withhold(kind.value);
    } else if (kind.case === "inkStored" && inThisGame) {
      this.pen.stored(kind.value.keys);
    } else if (kind.case === "inkRefused" && inThisGame) {
      this.inkRefused(kind.value);
    }
    if ((kind.case === "game" || kind.case === "tick") && this.table?.status !== GameStatus.PAUSED) this.pen.resend();
    for (const check of this.waiters) check();
  }

  /** A message replaces the one with its id, whose author may have had another name. A withheld one stays so. */
  private addChat(message: ChatMessage): void {
    if (!message.withheld && this.chat.some((said) => said.id === message.id && said.withheld)) return;
    const others = this.chat.filter((said) => said.id !== message.id);
    this.chat = [...others, message].sort((a, b) => Number(a.id - b.id)).slice(-CHAT_KEPT);
    this.changed();
  }

  private rename(player: Player): void {
    const { room } = this;
    this.room = room && {
      ...room,
      members: room.members.map((member) =>
        member.playerId === player.id ? { ...member, name: player.name } : member,
      ),
    };
    this.players = this.players.map((known) => (known.id === player.id ? player : known));
    this.chat = this.chat.map((said) => (said.author?.id === player.id ? { ...said, author: player } : said));
    this.changed();
  }

  /** A room forgets its game only if the server has lost the game's log. */
  private dropLostGame(): void {
    [this.view, this.players, this.reading] = [undefined, [], undefined];
    this.withheld = nothingWithheld();
    this.pen.attach("");
    this.drawings.clear();
  }

  private withhold(withheld: Withheld): void {
    this.withheld = withheld;
    this.view = hideWithheld(this.view, withheld);
    this.pen.drop(withheld.canvasIds);
    for (const canvasId of withheld.canvasIds) this.drawings.get(canvasId)?.reset();
    this.changed();
  }

  private read(reading: ClockReading | undefined): void {
    this.reading = reading;
    this.readAt = performance.now();
  }

  private inkRefused({ keys, error }: InkRefused): void {
    const refusal = error ? new Refusal(error) : unavailable();
    const paused = this.table?.status === GameStatus.PAUSED && refusal.reason === "CANVAS_CLOSED";
    this.pen.refused(keys, !paused && !refusal.isPassing);
    if (!paused && !refusal.isPassing) for (const listener of this.listeners.inkRefused) listener(refusal);
  }

  private update({ view, players, afterVersion, events }: GameUpdate): void {
    if (!view) return;
    const version = view.gameId === this.view?.gameId ? this.view.version : 0;
    if (players.length > 0) {
      // Only the first update on a connection, of a game, or after a seat changed hands lists the players.
      this.players = players;
      this.pen.attach(view.gameId);
      if (version > 0) this.dropOthersInk();
    }
    if (view.version >= version) this.read(view.clock);
    if (view.version <= version) {
      if (players.length > 0) this.changed();
      return;
    }
    if (version === 0 || view.public?.table?.round !== this.table?.round) this.drawings.clear();
    if (this.view && version === 0 && this.table?.status !== GameStatus.ENDED) {
      // A rematch began while the channel was down, so the end of the last game was missed.
      const { gameId, version: afterVersion } = this.view;
      this.enqueue({ gameId, afterVersion, untilVersion: Number.POSITIVE_INFINITY });
    }
    if (version > 0) {
      const range = { gameId: view.gameId, afterVersion: version, untilVersion: view.version };
      this.enqueue(range, afterVersion > version ? undefined : events);
    }
    if (version === 0) this.withheld = nothingWithheld();
    this.view = hideWithheld(view, this.withheld);
    if (version === 0) {
      const own = this.table?.canvases.filter((canvas) => canvas.open && canvas.penSeat === view.seat) ?? [];
      this.pen.restore(own.map((canvas) => canvas.id));
    }
    this.changed();
  }

  /**
   * A new connection brings the round's ink again. What was shown before may hold chunks that died with their gateway,
   * and the drawer's next undo would take one of those back instead. Your own chunks are stored or will be resent.
   */
  private dropOthersInk(): void {
    for (const { id, penSeat } of this.table?.canvases ?? []) {
      if (penSeat !== this.view?.seat) this.drawings.get(id)?.reset();
    }
  }

  /** Queues a range for the event listeners, if there are any. Without `events`, the range is backfilled. */
  private enqueue(range: VersionRange, events?: Event[]): void {
    if (this.listeners.event.size > 0) this.events.push(range, events);
  }
}

/** Calls each listener. One that throws is logged, so that it cannot cost the others, or itself, a later event. */
function callEach<Args extends unknown[]>(listeners: Iterable<(...args: Args) => void>, ...args: Args): void {
  for (const listener of listeners) {
    try {
      listener(...args);
    } catch (failure) {
      console.error(failure);
    }
  }
}
