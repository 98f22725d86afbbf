/** Runs the test vectors in `vectors/` against the SDK, which is unchanged but for its `WebSocket` and `fetch`. */

import type { MessageShape } from "@bufbuild/protobuf";
import { type DescMessage, fromBinary, fromJson, type JsonObject, toBinary, toJson } from "@bufbuild/protobuf";
import { afterEach, expect, test, vi } from "vitest";
import {
  Client,
  type Event,
  EventSchema,
  type FollowRequest,
  FollowRequestSchema,
  FollowResponseSchema,
  InkChunkSchema,
  ListEventsRequestSchema,
  ListEventsResponseSchema,
  type Live,
  type moves,
  PlayRequestSchema,
  type Stroke,
  ViewSchema,
} from "../src/index.js";

interface Written {
  json: JsonObject;
  binary: string;
}

interface Expected {
  events?: JsonObject[];
  sentMoves?: JsonObject[];
  sentChunks?: JsonObject[];
  view?: JsonObject;
  drawings?: Record<string, Stroke[]>;
}

interface Step {
  connect?: { roomId: string; roomVersion: number };
  disconnect?: object;
  receive?: Written;
  call?: { method: string; optional: boolean; request: JsonObject; response: Written };
  draw?: { canvasId: number; stroke: Stroke };
  play?: JsonObject;
  expect?: Expected;
}

interface Vector {
  format: number;
  steps: Step[];
}

declare global {
  interface ImportMeta {
    glob<T>(pattern: string, options: { eager: true; import: "default" }): Record<string, T>;
  }
}

const VECTORS = import.meta.glob<Vector>("../../../vectors/*/*.json", { eager: true, import: "default" });

/** The bytes of a frame, whose JSON must say the same. */
function bytesOf(schema: DescMessage, { json, binary }: Written): Uint8Array {
  const bytes = Uint8Array.from(atob(binary), (character) => character.charCodeAt(0));
  const fromText = fromJson(schema, json, { ignoreUnknownFields: true });
  expect(toJson(schema, fromBinary(schema, bytes))).toEqual(toJson(schema, fromText));
  return bytes;
}

function expectSame<Schema extends DescMessage>(
  schema: Schema,
  found: MessageShape<Schema>[],
  json: JsonObject[] = [],
) {
  const expected = json.map((each) => toJson(schema, fromJson(schema, each)));
  expect(found.map((each) => toJson(schema, each))).toEqual(expected);
}

class Run {
  private readonly live: Live;
  private readonly sockets: WebSocket[] = [];
  private readonly calls: { url: string; body: Uint8Array; answer(bytes: Uint8Array): void }[] = [];
  private readonly events: Event[] = [];
  private readonly sent: FollowRequest["kind"][] = [];
  /** The SDK makes its own request ids. These are the vector's, and the SDK's in their place. */
  private readonly requestIds = new Map<unknown, string>();
  private socket: WebSocket | undefined;
  private expected: Expected = {};
  unansweredMoves = 0;

  constructor(roomId: string) {
    const { sockets, sent, calls } = this;
    vi.stubGlobal(
      "WebSocket",
      class {
        constructor() {
          sockets.push(this as unknown as WebSocket);
        }
        send(data: Uint8Array) {
          sent.push(fromBinary(FollowRequestSchema, data).kind);
        }
        close() {}
      },
    );
    vi.stubGlobal("fetch", async (url: string, { body }: { body: Uint8Array }) => {
      const bytes = await new Promise((answer) => calls.push({ url, body, answer }));
      return { status: 200, headers: new Headers({ "content-type": "application/proto" }), arrayBuffer: () => bytes };
    });
    this.live = new Client("http://vectors.invalid", { token: "token" }).live(roomId);
    this.live.on("event", (event) => this.events.push(event));
  }

  async take(step: Step): Promise<void> {
    if (!step.call) expect(this.calls, "calls that the vector does not have").toEqual([]);
    if (step.connect) await this.connect(step.connect);
    if (step.disconnect) this.socket?.onclose?.({} as CloseEvent);
    if (step.receive) this.receive(step.receive);
    // This SDK does not fetch a game's events from before its first view.
    if (step.call && !step.call.optional) this.answer(step.call);
    if (step.draw) this.draw(step.draw.canvasId, step.draw.stroke);
    if (step.play) this.play(step.play);
    if (step.expect) this.check(step.expect);
    await vi.advanceTimersByTimeAsync(0);
  }

  private async connect(hello: object): Promise<void> {
    await vi.advanceTimersByTimeAsync(1000);
    expect(this.sockets).toHaveLength(1);
    this.socket = this.sockets.pop();
    this.socket?.onopen?.(new globalThis.Event("open"));
    expect(this.sent.pop()).toMatchObject({ case: "hello", value: hello });
  }

  private receive(written: Written): void {
    let data = bytesOf(FollowResponseSchema, written);
    const frame = fromBinary(FollowResponseSchema, data);
    if (frame.kind.case === "answer") {
      frame.kind.value.requestId = this.requestIds.get(frame.kind.value.requestId) ?? "";
      data = toBinary(FollowResponseSchema, frame);
    }
    this.socket?.onmessage?.({ data } as MessageEvent);
  }

  private answer({ method, request, response }: NonNullable<Step["call"]>): void {
    const call = this.calls.shift();
    if (!call) throw new Error("The call was not made.");
    expect(call.url).toBe(`http://vectors.invalid/${method}`);
    expectSame(ListEventsRequestSchema, [fromBinary(ListEventsRequestSchema, call.body)], [request]);
    call.answer(bytesOf(ListEventsResponseSchema, response));
  }

  private draw(canvasId: number, stroke: Stroke): void {
    const open = this.live.beginStroke(canvasId, stroke);
    for (const [index, x] of stroke.x.entries()) open.add(x, stroke.y[index] as number, stroke.tMs[index]);
    open.end();
  }

  private play(request: JsonObject): void {
    this.unansweredMoves++;
    void this.live
      .play(fromJson(PlayRequestSchema, request).move?.kind as moves.Move)
      .then(() => this.unansweredMoves--);
    const sent = this.sent.at(-1);
    if (sent?.case === "play") this.requestIds.set(request.requestId, sent.value.requestId);
  }

  private check({ events, sentMoves = [], sentChunks, ...state }: Expected): void {
    const { live } = this;
    const sent = this.sent.splice(0);
    const ink = sent.flatMap((each) => (each.case === "ink" ? [each.value] : []));
    const plays = sent.flatMap((each) => (each.case === "play" ? [each.value] : []));
    const withOwnIds = sentMoves.map((move) => ({ ...move, requestId: this.requestIds.get(move.requestId) ?? "" }));
    const chunks = ink.flatMap((request) => request.chunks);
    expectSame(EventSchema, this.events.splice(0), events);
    expectSame(PlayRequestSchema, plays, withOwnIds);
    expectSame(InkChunkSchema, chunks, sentChunks);
    for (const request of ink) expect(request.gameId).toBe(live.view?.gameId);

    this.expected = { ...this.expected, ...state };
    const { view = {}, drawings = {} } = this.expected;
    expectSame(ViewSchema, live.view ? [{ ...live.view, clock: undefined }] : [], [view]);
    expect(this.expected).toMatchObject({
      playerNames: live.players.map((player) => player.name),
      roomVersion: live.room?.version,
      memberNames: live.room?.members.map((member) => member.name),
      chat: live.chat.map((said) => [said.author?.name, said.text]),
      withheld: { canvasIds: live.withheld.canvasIds, guessIds: live.withheld.guessIds },
    });
    for (const [id, strokes] of Object.entries(drawings)) expect(live.drawing(Number(id)).strokes).toEqual(strokes);
  }
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("the vectors are found", () => expect(Object.keys(VECTORS)).not.toEqual([]));

test.each(Object.entries(VECTORS))("%s", async (_, { format, steps }) => {
  expect(format).toBe(1);
  vi.useFakeTimers();
  const run = new Run(steps[0]?.connect?.roomId ?? "");
  for (const [number, step] of steps.entries()) {
    await run.take(step).catch((error: Error) => {
      error.message = `At step ${number}: ${error.message}`;
      throw error;
    });
  }
  expect(run.unansweredMoves).toBe(0);
});
