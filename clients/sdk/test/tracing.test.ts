import { fromBinary } from "@bufbuild/protobuf";
import { expect, test, vi } from "vitest";
import { Client, FollowRequestSchema, moves } from "../src/index.js";
import { GAME, Socket, server } from "./server.js";

/** A client whose program is in another span each time that it is asked. */
function tracedClient(): Client {
  let spans = 0;
  return new Client("http://inktable.test", {
    injectTrace: (carrier) => Object.assign(carrier, { traceparent: `span-${++spans}`, baggage: "private" }),
  });
}

test("a call carries the trace context, and no baggage", async () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  await tracedClient().events(GAME);

  const headers = new Headers(fetched.mock.calls[0]?.[1]?.headers);
  expect(["traceparent", "tracestate", "baggage"].map((name) => headers.get(name))).toEqual(["span-1", null, null]);
});

test("each move and chat message has its own trace context, and keeps it when it is sent again", async () => {
  const sent = vi.spyOn(Socket.prototype, "send");
  const live = tracedClient().live("room");
  server.socket.accept({ version: 1 });
  void live.play(moves.table.pause());
  void live.say("hi");
  await server.reconnect({ version: 1 });

  const requests = sent.mock.calls.map(([data]) => fromBinary(FollowRequestSchema, data));
  const once = ["hello ", "play span-1", "chat span-2"];
  expect(requests.map(({ kind, traceparent }) => `${kind.case} ${traceparent}`)).toEqual([...once, ...once]);
});
