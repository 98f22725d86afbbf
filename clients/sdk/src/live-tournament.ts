import { clone, type DescMessage } from "@bufbuild/protobuf";
import { Connection, type TokenHolder } from "./connection.js";
import type { FollowResponse, TournamentUpdate } from "./gen/inktable/v1/live_pb.js";
import type { AttendResponse, MyTable } from "./gen/inktable/v1/tournament_pb.js";
import { type Tournament, TournamentSchema } from "./gen/inktable/v1/tournament_state_pb.js";
import type { LiveStatus } from "./live.js";
import type { Refusal } from "./refusal.js";
import { newRequestId } from "./retry.js";
import { type Truthy, waitOnChannel } from "./waiting.js";

/** The new tournament. It shares with the old one the items that have not changed, so treat both as read-only. */
function applyTournamentUpdate(old: Tournament | undefined, update: TournamentUpdate): Tournament {
  const tournament = clone(TournamentSchema, update.tournament as Tournament);
  for (const { path, oldIndex, newIndex, count } of update.kept) {
    const kept = listAt(TournamentSchema, old, path)?.slice(oldIndex, oldIndex + count) ?? [];
    listAt(TournamentSchema, tournament, path)?.splice(newIndex, 0, ...kept);
  }
  return tournament;
}

/** Undefined for a list that a later server has added, and that this SDK does not know. */
function listAt(schema: DescMessage, message: unknown, [number, index, ...rest]: number[]): unknown[] | undefined {
  const field = schema.fields.find((each) => each.number === number);
  if (!field || !message) return undefined;
  const list = (message as Record<string, unknown[]>)[field.localName];
  return index === undefined ? list : field.message && listAt(field.message, list?.[index], rest);
}

/** A tournament as it happens. Its fields are kept current through any number of reconnections. */
export class LiveTournament {
  /** It is "open" once the fields are current. */
  status: LiveStatus = "connecting";
  /** Why the status is "closed", unless you closed it. */
  failure: Refusal | undefined;
  playerId = "";
  tournament: Tournament | undefined;
  /** Only an entrant has one. In a large tournament it can be a few seconds ahead of `tournament`. */
  myTable: MyTable | undefined;
  private waitEndsAt = 0;
  private readonly hello: { readonly token: string; tournamentId: string; tournamentTag: string };
  private readonly connection: Connection;
  private readonly listeners = new Set<() => void>();

  constructor(
    client: TokenHolder & { readonly url: string },
    readonly id: string,
    retryForMs: number,
  ) {
    this.hello = {
      get token() {
        return client.token;
      },
      tournamentId: id,
      tournamentTag: "",
    };
    this.connection = new Connection(
      `${client.url.replace(/^http/, "ws")}/live`,
      { case: "hello", value: this.hello },
      {
        receive: (message) => this.receive(message),
        disconnected: () => this.setStatus("reconnecting"),
        closed: (refusal) => {
          this.failure = refusal;
          this.setStatus("closed");
        },
      },
      retryForMs,
      client,
    );
  }

  /** While a round is called: how long until those who have not come forfeit. */
  get waitLeftMs(): number {
    return Math.max(0, this.waitEndsAt - performance.now());
  }

  /** Adds a listener for a change of any field. Returns the function that removes it. */
  on(_name: "change", listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves with the condition's first truthy value, checked after each change. Rejects if the channel closes. */
  waitFor<T>(condition: () => T): Promise<Truthy<T>> {
    return waitOnChannel(this, this.listeners, condition);
  }

  /** Checks you in, and answers the call if your round has been called. `myTable` follows in a moment. */
  async attend(): Promise<MyTable> {
    const value = { requestId: newRequestId(), tournamentId: this.id };
    const answer = await this.connection.request(value.requestId, { case: "attend", value });
    return (answer.value as AttendResponse).table as MyTable;
  }

  close(): void {
    this.connection.close();
  }

  private setStatus(status: LiveStatus): void {
    this.status = status;
    this.changed();
  }

  private changed(): void {
    for (const listener of [...this.listeners]) listener();
  }

  private receive({ kind }: FollowResponse): void {
    if (kind.case === "welcome") {
      this.playerId = kind.value.playerId;
    } else if (kind.case === "tournament") {
      this.tournament = applyTournamentUpdate(this.tournament, kind.value);
      this.hello.tournamentTag = kind.value.tag;
      this.changed();
    } else if (kind.case === "myTable") {
      this.myTable = kind.value.entrant && kind.value;
      this.changed();
    } else if (kind.case === "callWait") {
      this.waitEndsAt = performance.now() + kind.value.leftMs;
      this.setStatus("open");
    }
  }
}
