/** Keeps a tournament's page current, over the live channel. */

import { type Client, type LiveTournament, type MyTable, Refusal, RoundStatus, type Tournament } from "@inktable/sdk";
import { useEffect, useMemo } from "preact/hooks";
import { knownOf, learnRights } from "../access/rights";
import { asViewer } from "../access/viewing";
import { useRerender } from "../hooks";
import { shownName } from "../i18n";
import { clientFor, dropPass, isBadToken, isPlatformUser, keepPass, type Pass, passes, player } from "../identity";
import { sendDepartures } from "../room/leaving/departures";
import { asReaderOrUser, userAsEntrant } from "./user";

const TRY_AGAIN_MS = 1000;
// A move to another gateway takes less, and needs no remark.
const OFFLINE_AFTER_MS = 5000;
const OFFLINE = { reason: "UNAVAILABLE", message: "The server cannot be reached." };

export interface PassClient {
  pass: Pass;
  client: Client;
}

/** Whether to try again after this failure. */
function mayPass(failure: unknown): boolean {
  return failure instanceof Refusal && (failure.isPassing || ["TOO_FAST", "RATE_LIMITED"].includes(failure.reason));
}

/** Follows one tournament and this browser's entrant's table. It confirms attendance when the entrant is called. */
export class TournamentFollower {
  tournament: Tournament | undefined;
  myTable: MyTable | undefined;
  /** The entrant is no longer in the room of their running game. `myTable` then names no room. */
  hasLeft = false;
  /** Why the tournament could not be read the last time. */
  failure: unknown;
  /** The passes that the server no longer accepts. */
  refused: Pass[] = [];
  private passClients: PassClient[];
  /** The first follows the tournament. An arbiter who is also an entrant has a second, for their table. */
  private channels: LiveTournament[] = [];
  /** The channel that has the entrant's table. */
  private entrantChannel: LiveTournament | undefined;
  private isStopped = false;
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
    return mayPass(this.failure);
  }

  get waitLeftMs(): number {
    return this.channels[0]?.waitLeftMs ?? 0;
  }

  /** Starts following. Returns the function that stops it. */
  start(): () => void {
    void this.keepFollowing();
    return () => {
      this.isStopped = true;
      this.closeChannels();
    };
  }

  /** Runs work with the most privileged pass that is still valid, or else as a viewer or a member of the public. */
  async read<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const [holder] = this.passClients;
    if (!holder) return asViewer(this.id, work, () => asReaderOrUser(work));
    try {
      return await work(holder.client);
    } catch (failure) {
      this.dropIfRefused(holder, failure);
      return this.read(work);
    }
  }

  /** Takes a tournament from any response, unless it is older. A name can change without a new version. */
  accept(tournament: Tournament | undefined): void {
    if (!tournament || tournament.version < (this.tournament?.version ?? 0)) return;
    const { entrants, arbiters, competitors, standings } = tournament;
    for (const each of [...entrants, ...arbiters, ...competitors, ...standings]) each.name = shownName(each);
    this.tournament = tournament;
    void this.findUser(tournament);
    this.changed();
  }

  async attend(): Promise<void> {
    await this.entrant?.client.tournaments.attend({ tournamentId: this.id });
  }

  /** Checks the entrant's seat again. Call it when they come out of their room, which they may have left for good. */
  checkSeat(): void {
    this.seat = undefined;
    void this.showMyTable();
  }

  forget(pass: Pass): void {
    dropPass(pass);
    this.refused = this.refused.filter((each) => each !== pass);
    this.stopUsing(pass);
    this.closeChannels();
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

  /** Makes the platform's user this page's entrant once they are on the roster, and again once they have a new token. */
  private async findUser(tournament: Tournament): Promise<void> {
    if (this.entrant || this.refused.some(({ token }) => token === player.client.token)) return;
    const holder = await userAsEntrant(tournament).catch(() => undefined); // The public page still works.
    if (!holder || this.entrant) return;
    this.refused = this.refused.filter((pass) => pass.role !== "entrant");
    this.passClients = [...this.passClients, holder];
    this.closeChannels();
  }

  /** Opens the channels again whenever one ends, with the passes that are left. Each reconnects by itself. */
  private async keepFollowing(): Promise<void> {
    await this.renewOrganizer().catch(() => {}); // The pass may be another creator's.
    while (!this.isStopped) {
      [this.channels, this.entrantChannel] = [[], undefined];
      try {
        await this.read((client) => this.open(client));
        const { entrant } = this;
        if (entrant && !this.entrantChannel)
          await this.open(entrant.client).catch((failure) => this.dropIfRefused(entrant, failure));
        await Promise.race(this.channels.map((live) => live.waitFor(() => live.status === "closed")));
      } catch (failure) {
        this.setFailure(failure);
        if (!mayPass(failure)) return;
        await sleep(TRY_AGAIN_MS);
      } finally {
        this.closeChannels();
      }
    }
  }

  /** Resolves once the channel is open, or has been closed by this page. */
  private async open(client: Client): Promise<void> {
    const live = client.liveTournament(this.id);
    const isFirst = this.channels.push(live) === 1;
    if (client === this.entrant?.client) this.entrantChannel = live;
    if (this.isStopped) live.close();
    let { tournament, myTable } = live;
    let offline: ReturnType<typeof setTimeout> | undefined;
    live.on("change", () => {
      if (live.status === "reconnecting") {
        offline ??= setTimeout(() => this.setFailure(new Refusal(OFFLINE)), OFFLINE_AFTER_MS);
      } else {
        clearTimeout(offline);
        offline = undefined;
      }
      // Until the channel is open it lacks the call's time, which would show as 0:00.
      if (live.status !== "open") return;
      this.setFailure(undefined);
      if (isFirst && live.tournament !== tournament) this.accept(live.tournament);
      if (live === this.entrantChannel && live.myTable !== myTable) this.onMyTable(live, myTable);
      ({ tournament, myTable } = live);
    });
    await live.waitFor(() => live.status === "open" || live.status === "closed");
    if (!live.failure) return;
    this.channels = this.channels.filter((each) => each !== live);
    if (live === this.entrantChannel) this.entrantChannel = undefined;
    throw live.failure;
  }

  private closeChannels(): void {
    for (const live of this.channels) live.close();
  }

  private setFailure(failure: unknown): void {
    if (failure === this.failure) return;
    this.failure = failure;
    this.changed();
  }

  /** Whether the entrant is out of the room. The answer is cached, since each call shows them as present there. */
  private async hasLostSeat(client: Client, roomId: string): Promise<boolean> {
    if (this.seat?.roomId === roomId) return this.seat.isLost;
    await sendDepartures();
    const isLost = await client.rooms.getRoom({ roomId }).then(
      () => false,
      (failure) => {
        // An outage says nothing about the seat, so it is not cached and is asked about again.
        if (mayPass(failure)) throw failure;
        return ["NOT_IN_ROOM", "PLAYER_REMOVED"].includes(failure.reason);
      },
    );
    this.seat = { roomId, isLost };
    return isLost;
  }

  private onMyTable(live: LiveTournament, before: MyTable | undefined): void {
    const roomId = live.myTable?.roomId;
    // Nobody has left a room that has only just opened, and a whole hall would ask at once.
    if (roomId && (before?.opening || before?.roundStatus === RoundStatus.CALLED))
      this.seat = { roomId, isLost: false };
    void this.showMyTable();
    // The channel sends it again until it has an answer. A refusal means that the entrant is no longer awaited.
    if (live.myTable?.called) live.attend().catch(() => {});
  }

  private async showMyTable(): Promise<void> {
    const [holder, table] = [this.entrant, this.entrantChannel?.myTable];
    const isCurrent = () => !this.isStopped && holder === this.entrant && table === this.entrantChannel?.myTable;
    while (holder && isCurrent()) {
      try {
        const hasLeft = !!table?.roomId && (await this.hasLostSeat(holder.client, table.roomId));
        if (!isCurrent()) return;
        [this.myTable, this.hasLeft] = [hasLeft ? { ...table, roomId: "" } : table, hasLeft];
        return this.changed();
      } catch {
        await sleep(TRY_AGAIN_MS);
      }
    }
  }
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function useFollower(id: string): TournamentFollower {
  const rerender = useRerender();
  const follower = useMemo(() => new TournamentFollower(id, rerender), [id, rerender]);
  useEffect(() => follower.start(), [follower]);
  return follower;
}
