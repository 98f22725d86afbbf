import {
  type DescMethodUnary,
  type DescService,
  fromJson,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Drawing } from "./drawing.js";
import { Feed, type FeedOptions } from "./feed.js";
import { AuditService } from "./gen/inktable/v1/audit_pb.js";
import { BroadcastService } from "./gen/inktable/v1/broadcast_pb.js";
import { ChatService } from "./gen/inktable/v1/chat_pb.js";
import { FeedService } from "./gen/inktable/v1/feed_pb.js";
import { type Event, type GalleryDrawing, GameService, GameSettingsSchema } from "./gen/inktable/v1/game_pb.js";
import { InkService } from "./gen/inktable/v1/ink_pb.js";
import { MatchService } from "./gen/inktable/v1/match_pb.js";
import { ModerationService } from "./gen/inktable/v1/moderation_pb.js";
import { PlatformService } from "./gen/inktable/v1/platform_pb.js";
import { type Player, PlayerService } from "./gen/inktable/v1/player_pb.js";
import type { ImportChoicesSchema } from "./gen/inktable/v1/preview_pb.js";
import { ReplayService } from "./gen/inktable/v1/replay_pb.js";
import { ReportService } from "./gen/inktable/v1/report_pb.js";
import {
  type ImportDeckResponse,
  type PreviewDeckResponse,
  type Room,
  RoomService,
} from "./gen/inktable/v1/room_pb.js";
import { type ListLeaderboardResponse, ScoreService } from "./gen/inktable/v1/score_pb.js";
import { SeasonService } from "./gen/inktable/v1/season_pb.js";
import { ServerService } from "./gen/inktable/v1/server_pb.js";
import type { TableSettingsSchema } from "./gen/inktable/v1/table_pb.js";
import { TournamentService } from "./gen/inktable/v1/tournament_pb.js";
import { WebhookService } from "./gen/inktable/v1/webhook_pb.js";
import type { InkStore } from "./ink-store.js";
import { Live } from "./live.js";
import { LiveTournament } from "./live-tournament.js";
import { refusalOf } from "./refusal.js";
import { Backoff, newRequestId } from "./retry.js";
import { SILENCE_MS } from "./silence.js";
import { type InjectTrace, traceContext } from "./tracing.js";

const CALL_TIMEOUT_MS = 15_000;
// These calls are quick and players wait for them, so a silence is taken for a frozen gateway and retried early.
const URGENT = ["StartGame", "Play", "GetGame", "ListEvents"];
const UPLOAD_PART_BYTES = 128 * 1024;

export interface ClientOptions {
  /** The token from an earlier `signIn`, to be the same player again. */
  token?: string;
  /** How long a call is sent again while the server is unavailable. 60 s by default. */
  patienceMs?: number;
  /** Called for each call, move and chat message, so that the server's spans for it join your trace. */
  injectTrace?: InjectTrace;
  /**
   * Gives a fresh token for the same player. It is called when the token has expired, or is about to on a live channel,
   * and the call or the channel then goes on. If it fails, they end with TOKEN_EXPIRED.
   */
  renewToken?: () => Promise<string>;
}

/** The optional fields of `CreatePracticeRoomRequest`. */
export interface PracticeOptions {
  opponents?: number;
  seat?: number;
  language?: string;
  table?: MessageInitShape<typeof TableSettingsSchema>;
}

type Calls<S extends DescService> = {
  [Name in keyof S["method"]]: (
    request?: MessageInitShape<S["method"][Name]["input"]>,
  ) => Promise<MessageShape<S["method"][Name]["output"]>>;
};

/** One player's client of a server. A failed call throws `Refusal`. Retries of a call share its `requestId`. */
export class Client {
  readonly players = this.callsOf(PlayerService);
  readonly rooms = this.callsOf(RoomService);
  readonly games = this.callsOf(GameService);
  readonly ink = this.callsOf(InkService);
  readonly chat = this.callsOf(ChatService);
  readonly scores = this.callsOf(ScoreService);
  readonly replays = this.callsOf(ReplayService);
  readonly tournaments = this.callsOf(TournamentService);
  readonly seasons = this.callsOf(SeasonService);
  readonly broadcasts = this.callsOf(BroadcastService);
  readonly matches = this.callsOf(MatchService);
  readonly platform = this.callsOf(PlatformService);
  readonly moderation = this.callsOf(ModerationService);
  readonly reports = this.callsOf(ReportService);
  readonly audit = this.callsOf(AuditService);
  readonly webhooks = this.callsOf(WebhookService);
  readonly feedPages: Pick<Calls<typeof FeedService>, "listFeedEvents"> = this.callsOf(FeedService);
  readonly server = this.callsOf(ServerService);
  readonly url: string;
  readonly patienceMs: number;
  readonly injectTrace: InjectTrace | undefined;
  token: string;
  renewToken: ClientOptions["renewToken"];
  private renewing: Promise<void> | undefined;
  private readonly transport: Transport;

  constructor(url: string, options: ClientOptions = {}) {
    this.url = url.replace(/\/$/, "");
    this.token = options.token ?? "";
    this.patienceMs = options.patienceMs ?? 60_000;
    this.injectTrace = options.injectTrace;
    this.renewToken = options.renewToken;
    this.transport = createConnectTransport({ baseUrl: this.url, useBinaryFormat: true });
  }

  /** Signs in as a new guest. Keep `token` to be the same player later. */
  async signIn(name: string): Promise<Player> {
    const guest = await this.players.createGuest({ name });
    this.token = guest.token;
    return guest.player as Player;
  }

  /** Signs in as a platform's user, with an ID token from the server's OpenID Connect issuer. */
  async signInWithIdToken(idToken: string): Promise<Player> {
    const user = await this.players.exchangeIdToken({ idToken });
    this.token = user.token;
    return user.player as Player;
  }

  /** Renames the guest, who stays the same player with the same token. */
  async changeName(name: string): Promise<Player> {
    return (await this.players.changeName({ name })).player as Player;
  }

  /** Replaces `token` with one that has the same rights and a full lifetime, unless its expiry is fixed. */
  async refreshToken(): Promise<Player> {
    const old = this.token;
    const fresh = await this.players.refreshToken();
    if (this.token === old) this.token = fresh.token;
    return fresh.player as Player;
  }

  /**
   * Asks `renewToken` for a fresh token unless `old` has been replaced already. Resolves to whether it now is.
   * @internal
   */
  async replaceToken(old: string): Promise<boolean> {
    const renew = async () => {
      const fresh = await this.renewToken?.();
      if (fresh && this.token === old) this.token = fresh;
    };
    if (this.token === old) {
      this.renewing ??= renew()
        .catch(console.error)
        .finally(() => {
          this.renewing = undefined;
        });
      await this.renewing;
    }
    return this.token !== old;
  }

  /** A page of a game's ratings, best first, with your own. `game` is its name as in `DeckSummary.game`. */
  leaderboard(game: string, page: { pageSize?: number; pageToken?: string } = {}): Promise<ListLeaderboardResponse> {
    return this.scores.listLeaderboard({ game, ...page });
  }

  /**
   * Opens a practice room, whose game begins at once. The same arguments give the same deal and opponents.
   * `game` is its settings, or its name as in `DeckSummary.game`.
   */
  async practice(
    game: string | MessageInitShape<typeof GameSettingsSchema>,
    seed: number,
    options: PracticeOptions = {},
  ): Promise<Room> {
    const settings =
      typeof game === "string" ? fromJson(GameSettingsSchema, { [game.replaceAll("-", "_")]: {} }) : game;
    return (await this.rooms.createPracticeRoom({ game: settings, seed, ...options })).room as Room;
  }

  /** Follows a room that you have joined. It keeps reconnecting for `patienceMs`, by default for ever. */
  live(roomId: string, options: { patienceMs?: number; inkStore?: InkStore } = {}): Live {
    return new Live(this, roomId, options.patienceMs ?? Number.POSITIVE_INFINITY, options.inkStore);
  }

  /** Follows a tournament, and your table in it. It keeps reconnecting for `patienceMs`, by default for ever. */
  liveTournament(tournamentId: string, options: { patienceMs?: number } = {}): LiveTournament {
    return new LiveTournament(this, tournamentId, options.patienceMs ?? Number.POSITIVE_INFINITY);
  }

  /** Follows the server's feed of events. It needs an API key with the scope `events`. */
  feed(options: FeedOptions = {}): Feed {
    return new Feed(this.feedPages.listFeedEvents, options);
  }

  /** All of a game's events that you may see, after a version. */
  async events(gameId: string, afterVersion = 0): Promise<Event[]> {
    const events: Event[] = [];
    let pageToken = "";
    do {
      const page = await this.games.listEvents({ gameId, afterVersion, pageToken });
      events.push(...page.events);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return events;
  }

  /** A finished game's drawings, with their words and the funniest wrong guesses. `drawings` gives their ink. */
  async gallery(gameId: string): Promise<GalleryDrawing[]> {
    const drawings: GalleryDrawing[] = [];
    let pageToken = "";
    do {
      const page = await this.games.listGallery({ gameId, pageToken });
      drawings.push(...page.drawings);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return drawings;
  }

  /** The stored ink of one round that you may see, by canvas id. A canvas without ink is left out. */
  async drawings(gameId: string, round: number): Promise<Map<number, Drawing>> {
    const drawings = new Map<number, Drawing>();
    let pageToken = "";
    do {
      const page = await this.ink.listInk({ gameId, round, pageToken });
      for (const chunk of page.chunks) {
        const drawing = drawings.get(chunk.canvasId) ?? new Drawing();
        drawings.set(chunk.canvasId, drawing);
        drawing.add(chunk);
      }
      pageToken = page.nextPageToken;
    } while (pageToken);
    return drawings;
  }

  /** A finished game's archive. */
  async exportGame(gameId: string): Promise<Blob> {
    const texts: string[] = [];
    let pageToken = "";
    do {
      const page = await this.games.exportGame({ gameId, pageToken });
      texts.push(page.text);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return new Blob(texts, { type: "application/x-ndjson" });
  }

  /**
   * Sends a word list's file, in as many parts as it takes. Put the deck's name in the settings to play it.
   * A host gives the room's id, and anyone else names the game. `choices` may be just the words' language.
   */
  importDeck(target: DeckTarget, file: DeckFile, choices: Choices | string = ""): Promise<ImportDeckResponse> {
    const how = typeof choices === "string" ? { language: choices } : { choices };
    return sendFile(this.rooms.importDeck, target, file, how);
  }

  /** Shows how `importDeck` would read a file. For other choices or rows, pass the answer in place of the bytes. */
  previewDeck(
    target: DeckTarget,
    file: DeckFile,
    choices: Choices = {},
    rows: { first?: number; count?: number } = {},
  ): Promise<PreviewDeckResponse> {
    return sendFile(this.rooms.previewDeck, target, file, { choices, rows });
  }

  private callsOf<S extends DescService>(service: S): Calls<S> {
    const calls = service.methods.map((method) => [
      method.localName,
      (request = {}) => this.call(method as DescMethodUnary, request),
    ]);
    return Object.fromEntries(calls);
  }

  private async call(method: DescMethodUnary, request: Record<string, unknown>): Promise<unknown> {
    const message =
      "requestId" in method.input.field ? { ...request, requestId: request.requestId || newRequestId() } : request;
    const trace = traceContext(this.injectTrace);
    const backoff = new Backoff(this.patienceMs);
    let mayRenew = method.name !== "ExchangeIdToken"; // `renewToken` itself may be making that call.
    for (let limitMs = URGENT.includes(method.name) ? SILENCE_MS : CALL_TIMEOUT_MS; ; limitMs = CALL_TIMEOUT_MS) {
      const { token } = this;
      try {
        const headers = { authorization: `Bearer ${token}`, ...trace };
        return (await this.transport.unary(method, undefined, limitMs, headers, message)).message;
      } catch (failure) {
        const refusal = refusalOf(failure);
        if (refusal.reason === "TOKEN_EXPIRED" && mayRenew && (await this.replaceToken(token))) mayRenew = false;
        else await backoff.waitOrThrow(refusal);
      }
    }
  }
}

/** A room's id, or a game's name. */
type DeckTarget = string | { game: string };
/** A word list's bytes, or the id that `previewDeck` gave it. */
type DeckFile = Uint8Array | { fileId: string };
type Choices = MessageInitShape<typeof ImportChoicesSchema>;

async function sendFile<Response>(
  send: (request: object) => Promise<Response>,
  target: DeckTarget,
  file: DeckFile,
  fields: object,
): Promise<Response> {
  const where = typeof target === "string" ? { roomId: target } : { game: target.game };
  const request = { requestId: newRequestId(), ...where, ...fields };
  if ("fileId" in file) return send({ ...request, fileId: file.fileId });
  for (let part = 0; ; part++) {
    const end = (part + 1) * UPLOAD_PART_BYTES;
    const data = file.subarray(part * UPLOAD_PART_BYTES, end);
    const response = await send({ ...request, part, data, more: end < file.length });
    if (end >= file.length) return response;
  }
}
