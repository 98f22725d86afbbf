// Plays a whole game of Pictomania with nothing but the generated types and openapi-fetch. It takes the address of
// the OpenAPI document, and prints each call that it made, and then what it saw, as lines of JSON.
import createClient from "openapi-fetch";
import type { components, paths } from "./inktable.js";

type Schemas = components["schemas"];
declare const process: { argv: string[] };

const documentUrl = process.argv[2];
const { servers } = await (await fetch(documentUrl)).json();
const baseUrl = new URL(servers[0].url, documentUrl).href;
const requestId = () => crypto.randomUUID();

function connect(token?: string) {
  return createClient<paths>({
    baseUrl,
    headers: token ? { authorization: `Bearer ${token}` } : {},
    async fetch(request) {
      const [sent, response] = [await request.clone().json(), await fetch(request)];
      const path = request.url.slice(baseUrl.length - 1);
      console.log(JSON.stringify([path, sent, response.status, await response.clone().json()]));
      return response;
    },
  });
}

async function answer<T>(call: Promise<{ data?: T; error?: Schemas["ConnectError"] }>): Promise<T> {
  const { data, error } = await call;
  if (error) throw new Error(`${error.details[0].debug.reason}: ${error.message}`);
  return data!;
}

async function signIn(name: string) {
  const { token } = await answer(connect().POST("/inktable.v1.PlayerService/CreateGuest", { body: { name } }));
  return { token, ...connect(token) };
}

const players = [await signIn("Ana"), await signIn("Bia"), await signIn("Zoë")];
const [ana, ...others] = players;
type Player = typeof ana;

const settings = { game: { pictomania: { studyMs: 600_000, drawMs: 600_000, revealMs: 600_000 } } };
const { room } = await answer(
  ana.POST("/inktable.v1.RoomService/CreateRoom", { body: { requestId: requestId(), settings } }),
);
for (const player of others) {
  await answer(player.POST("/inktable.v1.RoomService/JoinRoom", { body: { requestId: requestId(), code: room!.code } }));
}
const start = { body: { requestId: requestId(), roomId: room!.id } };
const { error } = await others[0].POST("/inktable.v1.RoomService/StartGame", start);
const { gameId } = (await answer(ana.POST("/inktable.v1.RoomService/StartGame", start))).room!;

const viewOf = async (player: Player) =>
  (await answer(player.POST("/inktable.v1.GameService/GetGame", { body: { gameId } }))).view!;
const tableNow = async () => (await viewOf(ana)).public!.table!;

function play(player: Player, round: number, pictomania: Schemas["PictomaniaMove"]) {
  const body = { requestId: requestId(), gameId, move: { round, pictomania } };
  return answer(player.POST("/inktable.v1.GameService/Play", { body }));
}

const seen: Schemas["InkChunk"][] = [];
const seat = (await viewOf(ana)).seat!;
for (let table = await tableNow(); !table.ending; table = await tableNow()) {
  const { round } = table;
  for (const player of players) await play(player, round, { ready: {} });
  const canvasId = (await tableNow()).canvases.find((canvas) => canvas.penSeat === seat)!.id;
  const stroke = { x: [500, 3500], y: [500, 2500], tMs: [0, 400], width: 48, tool: "TOOL_UNSPECIFIED" as const };
  // No JavaScript number can hold this epoch.
  const chunks = [{ canvasId, penEpoch: "9007199254740993", sequence: round, stroke }];
  await answer(ana.POST("/inktable.v1.InkService/SendInk", { body: { gameId, chunks } }));
  seen.push(...(await answer(others[0].POST("/inktable.v1.InkService/ListInk", { body: { gameId } }))).chunks);
  for (const player of others) {
    await play(player, round, { guess: { pile: seat, number: round } });
    await play(player, round, { finish: {} });
  }
  if (!(await tableNow()).ending) for (const player of players) await play(player, round, { ready: {} });
}

const scores: number[] = (await tableNow()).sides.map((side) => side.score);
const refused = error?.details[0].debug.reason;
console.log(JSON.stringify({ token: ana.token, roomId: room!.id, gameId, scores, seen, refused }));

// These are never run. Each must fail to compile, or else the generated types say too little.
export function mistakes(chunk: Schemas["InkChunk"]) {
  // @ts-expect-error
  ana.POST("/inktable.v1.GameService/GetGame", { body: { gameId: 1 } });
  // @ts-expect-error
  ana.POST("/inktable.v1.GameService/GetGames", { body: {} });
  // @ts-expect-error
  chunk.penEpoch = 1;
  // @ts-expect-error
  chunk.stroke = { tool: "ERASER" };
}
