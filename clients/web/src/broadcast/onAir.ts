/** Keeps the games on the screen current, with one call for all of them. */

import {
  type BroadcastGame,
  type Client,
  clockAfter,
  create,
  Drawing,
  type InkChunk,
  type PrivateState,
  type View,
  WithheldSchema,
} from "@inktable/sdk";
import { useEffect, useMemo } from "preact/hooks";
import { useRerender } from "../hooks";
import type { TournamentFollower } from "../tournament/follower";

const TRY_AGAIN_MS = 3000;
// Choosing another table asks at once, but a held key must not flood the server.
const SOONEST_MS = 200;
const INK_STEP_MS = 50;

/** One game. An answer's ink is spread over the wait for the next, and its view follows that ink. */
export class GameOnAir {
  view: View | undefined;
  secrets: PrivateState[] = [];
  players: BroadcastGame["players"] = [];
  withheld = create(WithheldSchema);
  resumeToken = "";
  private drawings = new Map<number, Drawing>();
  private clockReadAt = 0;
  private coming: { answer: BroadcastGame; ink: InkChunk[]; until: number } | undefined;

  get clock() {
    return clockAfter(this.view?.clock, performance.now() - this.clockReadAt);
  }

  drawing(canvasId: number): Drawing {
    const drawing = this.drawings.get(canvasId) ?? new Drawing();
    this.drawings.set(canvasId, drawing);
    return drawing;
  }

  take(answer: BroadcastGame, spreadMs: number): void {
    this.finish();
    const withheld = answer.withheld ?? this.withheld;
    const isTakedown = withheld.guessIds.length > this.withheld.guessIds.length;
    [this.players, this.withheld, this.resumeToken] = [answer.players, withheld, answer.resumeToken];
    if (answer.offAir) this.view = undefined;
    if (answer.offAir || answer.inkRestarts) this.drawings = new Map();
    this.coming = { answer, ink: [...answer.ink], until: performance.now() + spreadMs };
    if (answer.inkRestarts || isTakedown) this.finish();
  }

  /** Adds the ink that is due. Returns whether the view has changed. */
  step(): boolean {
    if (!this.coming) return false;
    const { ink, until } = this.coming;
    const leftMs = until - performance.now();
    if (leftMs <= INK_STEP_MS) return this.finish();
    const share = (ink.length * INK_STEP_MS) / leftMs;
    this.draw(ink.splice(0, Math.round(share)));
    return false;
  }

  private draw(ink: InkChunk[]): void {
    for (const chunk of ink) this.drawing(chunk.canvasId).add(chunk);
  }

  private finish(): boolean {
    if (!this.coming) return false;
    const { answer, ink } = this.coming;
    this.coming = undefined;
    this.draw(ink);
    if (!answer.view) return false;
    [this.view, this.secrets, this.clockReadAt] = [answer.view, answer.secrets, performance.now() - answer.ageMs];
    return true;
  }
}

export class OnAir {
  /** Only the wanted games are kept, so a page that runs for hours does not grow. */
  private games = new Map<string, GameOnAir>();
  private askSooner = () => {};

  constructor(
    private readonly follower: TournamentFollower,
    private readonly changed: () => void,
  ) {}

  /** Undefined while nothing of the game is on air. */
  get(gameId: string | undefined): GameOnAir | undefined {
    const game = this.games.get(gameId ?? "");
    return game?.view && game;
  }

  want(gameIds: string[]): void {
    const hasNew = gameIds.some((id) => !this.games.has(id));
    this.games = new Map(gameIds.map((id) => [id, this.games.get(id) ?? new GameOnAir()]));
    if (hasNew) this.askSooner();
  }

  /** Starts asking. Returns the function that stops it. */
  start(): () => void {
    let isStopped = false;
    const inking = setInterval(() => {
      if ([...this.games.values()].filter((game) => game.step()).length > 0) this.changed();
    }, INK_STEP_MS);
    void (async () => {
      while (!isStopped) {
        const wanted = new Promise<void>((resolve) => {
          this.askSooner = resolve;
        });
        // The tournament's own channel reports what is wrong, and the last moment stays up meanwhile.
        const waitMs = await this.follower.read((client) => this.ask(client)).catch(() => TRY_AGAIN_MS);
        await Promise.all([sleep(SOONEST_MS), Promise.race([wanted, sleep(waitMs)])]);
      }
    })();
    return () => {
      isStopped = true;
      clearInterval(inking);
    };
  }

  /** Returns how long to wait. */
  private async ask(client: Client): Promise<number> {
    const asked = this.games;
    if (asked.size === 0) return TRY_AGAIN_MS;
    const games = [...asked].map(([gameId, { resumeToken }]) => ({ gameId, resumeToken }));
    const answer = await client.broadcasts.getBroadcast({ tournamentId: this.follower.id, games });
    for (const game of answer.games) asked.get(game.gameId)?.take(game, answer.againInMs);
    this.changed();
    return answer.againInMs;
  }
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function useOnAir(follower: TournamentFollower): OnAir {
  const rerender = useRerender();
  const onAir = useMemo(() => new OnAir(follower, rerender), [follower, rerender]);
  useEffect(() => onAir.start(), [onAir]);
  return onAir;
}
