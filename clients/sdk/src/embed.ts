/**
 * The parent's side of the web app in a frame, and the messages that the two exchange. This file imports nothing, so a
 * page can load it alone.
 */

/** Every message has this in its `inktable` field. Fields and types may be added without a new version. */
export const EMBED_VERSION = 1;

/** One side's result. It is for showing: a backend must take results from the server. */
export interface EmbedStanding {
  playerIds: string[];
  score: number;
  place: number;
}

/** What the app tells its parent. None holds a token, a join code or a game's secret. */
export type FrameMessage =
  | { type: "ready" }
  | { type: "gameStarted"; roomId: string; gameId: string }
  | {
      type: "gameEnded";
      roomId: string;
      gameId: string;
      outcome: "COMPLETED" | "CUT_SHORT" | "ABANDONED";
      standings: EmbedStanding[];
    }
  | { type: "leave" }
  | { type: "tokenExpiring"; inMs: number }
  | { type: "tokenRefused"; reason: string };

/** What a parent tells the app. */
export type ParentMessage =
  | { type: "hello" }
  | { type: "enter"; token: string; room?: string | undefined; language?: string | undefined }
  | { type: "token"; token: string };

export interface EmbedOptions {
  /** The web app's address, with any path prefix. */
  url: string;
  /** Gets the user's minted token or ID token. It is called whenever the frame loads, and when a token runs out. */
  getToken: () => string | Promise<string>;
  /** A room's id or join code. Without one, the app opens the page that `url` names. */
  room?: string;
  /** A language tag, such as "pt-BR". */
  language?: string;
  /** A game's start and its end each come once, however often the frame reloads. */
  onMessage?: (message: FrameMessage) => void;
  /** `getToken` failed, and will be called again. By default the failure is logged. */
  onError?: (failure: unknown) => void;
}

export interface Embedded {
  /** Takes the user to a room, by its id or join code. */
  enter(room: string): void;
  /** Calls `getToken` now, and hands the token over. A game goes on undisturbed. */
  renewToken(): void;
  /** Stops listening and empties the frame. */
  close(): void;
}

const RENEWABLE = ["TOKEN_EXPIRED", "TOKEN_REVOKED", "UNAUTHENTICATED"];
// Refusals are answered at most this often, in case every token is refused.
const REFUSED_AGAIN_MS = 10_000;
const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 15_000;

let opened = 0;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Opens the web app in a frame, and keeps it supplied with tokens. The server must list this page's origin. */
export function embed(frame: HTMLIFrameElement, options: EmbedOptions): Embedded {
  const { getToken, language, onMessage, onError = console.error } = options;
  const url = new URL(options.url, document.baseURI);
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  // The number makes a frame that is used again load afresh, even if the address has a fragment.
  url.searchParams.set("embed", String(++opened));
  if (language) url.searchParams.set("lang", language);

  const reported = new Set<string>();
  const listening = new AbortController();
  let room = options.room;
  let [isReady, mustEnter] = [false, true];
  let refusedAt = Number.NEGATIVE_INFINITY;
  // Only the latest request for a token is answered.
  let latest = 0;

  const post = (message: ParentMessage) =>
    frame.contentWindow?.postMessage({ inktable: EMBED_VERSION, ...message }, url.origin);

  async function supply(delayMs = 0): Promise<void> {
    const request = ++latest;
    if (delayMs > 0) await sleep(delayMs);
    for (let waitMs = FIRST_RETRY_MS; isReady && request === latest; waitMs = Math.min(2 * waitMs, MAX_RETRY_MS)) {
      try {
        const token = await getToken();
        if (request !== latest) return;
        post(mustEnter ? { type: "enter", token, room, language } : { type: "token", token });
        mustEnter = false;
        return;
      } catch (failure) {
        if (request !== latest) return;
        onError(failure);
        await sleep(waitMs);
      }
    }
  }

  function receive({ source, origin, data }: MessageEvent): void {
    if (source !== frame.contentWindow || origin !== url.origin || data?.inktable !== EMBED_VERSION) return;
    const message: FrameMessage = data;
    if (message.type === "gameStarted" || message.type === "gameEnded") {
      const key = `${message.type} ${message.gameId}`;
      if (reported.has(key)) return;
      reported.add(key);
    } else if (message.type === "ready") {
      isReady = mustEnter = true;
      void supply();
    } else if (message.type === "tokenExpiring") {
      void supply();
    } else if (message.type === "tokenRefused" && RENEWABLE.includes(message.reason)) {
      void supply(refusedAt + REFUSED_AGAIN_MS - performance.now());
      refusedAt = performance.now();
    }
    onMessage?.(message);
  }

  addEventListener("message", receive, { signal: listening.signal });
  frame.addEventListener("load", () => post({ type: "hello" }), { signal: listening.signal });
  // Without this, a phone's screen goes dark while its player watches the others.
  if (!frame.allow.includes("screen-wake-lock")) frame.allow = `${frame.allow}; screen-wake-lock`.replace(/^; /, "");
  frame.src = url.href;

  return {
    enter(next) {
      [room, mustEnter] = [next, true];
      void supply();
    },
    renewToken: () => void supply(),
    close() {
      latest++;
      isReady = false;
      listening.abort();
      frame.src = "about:blank";
    },
  };
}
