/** Keeps a tournament's page current by polling. */

import { type Client, type MyTable, Refusal, type Tournament } from "@inktable/sdk";
import { useEffect, useMemo } from "preact/hooks";
import { knownOf, learnRights } from "../access/rights";
import { asViewer } from "../access/viewing";
import { useRerender } from "../hooks";
import { shownName } from "../i18n";
import {
  asReader,
  clientFor,
  dropPass,
  isBadToken,
  isPlatformUser,
  keepPass,
  type Pass,
  passes,
  player,
} from "../identity";
import { sendDepartures } from "../room/leaving/departures";

const TOURNAMENT_EVERY_MS = 1500;
const MY_TABLE_EVERY_MS = 1000;

export interface PassClient {
  pass: Pass;
  client: Client;
}

/** Whether polling should continue after this failure. */
function shouldPollAgain(failure: unknown): boolean {
  return failure instanceof Refusal && (failure.isRetryable || ["TOO_FAST", "RATE_LIMITED"].includes(failure.reason));
}

/** Calls `ask` at once, after each wait, and when the page becomes visible. Returns the function that stops it. */
function poll(everyMs: number, ask: () => Promise<void>, failed: (failure: unknown) => void): () => void {
  let [stopped, wake] = [false, () => {}];
  const shown = () => document.hidden || wake();
  document.addEventListener("visibilitychange", shown);
  void (async () => {
    while (!stopped) {
      await ask().catch((failure) => {
        if (!stopped) failed(failure);
        stopped ||= !shouldPollAgain(failure);
      });
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, everyMs);
      });
    }
  })();
  return () => {
    stopped = true;
    document.removeEventListener("visibilitychange", shown);
  };
}

/** Polls one tournament and this browser's entrant's table. It confirms attendance when the entrant is called. */
export class TournamentPoller {
  tournament: Tournament | undefined;
  myTable: MyTable | undefined;
  /** The entrant is no longer in the room of their running game. `myTable` then names no room. */
  hasLeft = false;
  /** Why the tournament could not be read the last time. */
  failure: unknown;
  /** The passes that the server no longer accepts. */
  refused: Pass[] = [];
  private passClients: PassClient[];
  private waitEndsAt = 0;
  private renewal: Promise<void> | undefined;
  private seat: { roomId: string; isLost: boolean } | undefined;

  constructor(
    readonly id: string,
    private readonly changed: () => void,
  ) {
    const held = passes().filter((pass) => pass.tournamentId === id);
    this.passClients = held.map((pass) => ({ pass, client: clientFor(pass.token) }));
  }

  get arbiter(): PassClient | undefined {
    return this.passClients.find(({ pass }) => pass.role !== "entrant");
  }

  get entrant(): PassClient | undefined {
    return this.passClients.find(({ pass }) => pass.role === "entrant");
  }

  get isOffline(): boolean {
    return shouldPollAgain(this.failure);
  }

  get waitLeftMs(): number {
    return Math.max(0, this.waitEndsAt - performance.now());
  }

  /** Starts polling. Returns the function that stops it. */
  start(): () => void {
    const failed = (failure: unknown) => {
      this.failure = failure;
      this.changed();
    };
    const stops = [
      poll(TOURNAMENT_EVERY_MS, () => this.readTournament(), failed),
      poll(MY_TABLE_EVERY_MS, () => this.readMyTable(), failed),
    ];
    return () => stops.forEach((stop) => void stop());
  }

  /** Runs work with the most privileged pass that is still valid, or else as a viewer or a member of the public. */
  async read<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const [holder] = this.passClients;
    if (!holder) return asViewer(this.id, work, () => asReader(work));
    try {
      return await work(holder.client);
    } catch (failure) {
      this.dropIfRefused(holder, failure);
      return this.read(work);
    }
  }

  /** Takes a newer tournament from any response, so that a change shows without waiting for the next poll. */
  accept(tournament: Tournament | undefined): void {
    if (!tournament || tournament.version <= (this.tournament?.version ?? 0)) return;
    const { entrants, arbiters, competitors, standings } = tournament;
    for (const each of [...entrants, ...arbiters, ...competitors, ...standings]) each.name = shownName(each);
    this.tournament = tournament;
    this.changed();
  }

  async attend(): Promise<void> {
    this.myTable = (await this.entrant?.client.tournaments.attend({ tournamentId: this.id }))?.table;
    this.changed();
  }

  /** Checks the entrant's seat again. Call it when they come out of their room, which they may have left for good. */
  checkSeat(): void {
    this.seat = undefined;
    this.readMyTable().catch(() => {}); // The poll reports a failure.
  }

  forget(pass: Pass): void {
    dropPass(pass);
    this.refused = this.refused.filter((each) => each !== pass);
    this.stopUsing(pass);
  }

  private stopUsing(pass: Pass): void {
    this.passClients = this.passClients.filter((holder) => holder.pass !== pass);
    if (pass.role === "entrant") this.myTable = undefined;
    this.changed();
  }

  /** Stops using a pass whose token was refused. Any other failure is rethrown. */
  private dropIfRefused(holder: PassClient, failure: unknown): void {
    if (!isBadToken(failure)) throw failure;
    if (this.passClients.includes(holder)) this.refused = [...this.refused, holder.pass];
    this.stopUsing(holder.pass);
  }

  /** A creator's own token gets them a fresh one for the organizer, if that has ended or cannot be prolonged. */
  private async renewOrganizer(): Promise<void> {
    const holder = this.arbiter;
    if (holder?.pass.role !== "organizer" || !isPlatformUser()) return;
    await learnRights(holder.client);
    const { endsAt, refusal } = knownOf(holder.client);
    if (!endsAt && !refusal) return;
    const issued = await player.client.tournaments.issueOrganizerToken({ tournamentId: this.id });
    holder.client.token = holder.pass.token = issued.organizerToken;
    keepPass(holder.pass);
  }

  private async readTournament(): Promise<void> {
    this.renewal ??= this.renewOrganizer().catch(() => {}); // The pass may be another creator's.
    await this.renewal;
    const asked = { tournamentId: this.id, knownVersion: this.tournament?.version ?? 0 };
    const { tournament, waitLeftMs } = await this.read((client) => client.tournaments.getTournament(asked));
    this.waitEndsAt = performance.now() + waitLeftMs;
    this.accept(tournament);
    if (this.failure === undefined) return;
    this.failure = undefined;
    this.changed();
  }

  /** Whether the entrant is out of the room. The answer is cached, since each call shows them as present there. */
  private async hasLostSeat(client: Client, roomId: string): Promise<boolean> {
    if (this.seat?.roomId === roomId) return this.seat.isLost;
    await sendDepartures();
    const isLost = await client.rooms.getRoom({ roomId }).then(
      () => false,
      (failure) => {
        // An outage says nothing about the seat, so it is not cached and the next poll asks again.
        if (shouldPollAgain(failure)) throw failure;
        return ["NOT_IN_ROOM", "PLAYER_REMOVED"].includes(failure.reason);
      },
    );
    this.seat = { roomId, isLost };
    return isLost;
  }

  private async readMyTable(): Promise<void> {
    const holder = this.entrant;
    if (!holder) return;
    try {
      const { table } = await holder.client.tournaments.getMyTable({ tournamentId: this.id });
      const hasLeft = !!table?.roomId && (await this.hasLostSeat(holder.client, table.roomId));
      if (holder !== this.entrant) return;
      if (hasLeft) table.roomId = "";
      const hasChanged = JSON.stringify([table, hasLeft]) !== JSON.stringify([this.myTable, this.hasLeft]);
      [this.myTable, this.hasLeft] = [table, hasLeft];
      if (hasChanged) this.changed();
      // A failure is ignored, because the next poll tries again if the entrant is still called.
      if (table?.called) await this.attend().catch(() => {});
    } catch (failure) {
      this.dropIfRefused(holder, failure);
    }
  }
}

export function usePoller(id: string): TournamentPoller {
  const rerender = useRerender();
  const poller = useMemo(() => new TournamentPoller(id, rerender), [id, rerender]);
  useEffect(() => poller.start(), [poller]);
  return poller;
}
