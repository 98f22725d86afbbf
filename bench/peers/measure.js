// Seats the players, sends their messages on time, and prints the figures of `PeerRun` as JSON.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Tally } from "./tally.js";
import { timetable } from "./timetable.js";

const DRAIN_LIMIT_MS = 1500;
const START_LIMIT_MS = 30_000;
const SEATING_AT_ONCE = 8;
// The unit of /proc/PID/stat, which is the same on every Linux.
const TICKS_A_SECOND = 100;

/**
 * `seatTable(game, saw)` gives a function for each seat, which sends that player's next message of the act that it is
 * given. Players call `saw.ink` or `saw.moves` with `(sender, viewer, total)`: how many of a sender's chunks or moves
 * they have seen so far.
 */
export async function measure(plan, seatTable) {
  await listening(plan.port);
  let tallies;
  const tables = [];
  const unseated = Array(plan.games).keys();
  const seatSome = async () => {
    for (const game of unseated) {
      const sawOf = (kind) => (sender, viewer, total) => tallies?.[kind].saw(game, sender, viewer, total);
      tables[game] = await seatTable(game, { ink: sawOf("ink"), moves: sawOf("moves") });
    }
  };
  await Promise.all(Array.from({ length: SEATING_AT_ONCE }, seatSome));

  const sends = timetable(plan, (plan.warmUpS + plan.seconds) * 1000);
  const startMs = performance.now();
  const fromMs = startMs + plan.warmUpS * 1000;
  const untilMs = fromMs + plan.seconds * 1000;
  const tally = (wholeTable) => new Tally({ games: plan.games, wholeTable, fromMs });
  tallies = { ink: tally(false), moves: tally(true) };
  for (const { atMs, game, seat, act } of sends)
    tallies[act === "ink" ? act : "moves"].expect(game, seat, startMs + atMs);
  sendOnTime(tables, sends, startMs);

  const before = await sampleAt(fromMs, plan.serverPid, tallies);
  const after = await sampleAt(untilMs, plan.serverPid, tallies);
  const isDrained = () => Object.values(tallies).every((each) => each.outstanding().missing === 0);
  do await sleep(150);
  while (!isDrained() && performance.now() < untilMs + DRAIN_LIMIT_MS);

  const flow = (kind) => ({ ...tallies[kind].summary(), count: after[kind] - before[kind] });
  const figures = {
    flows: { ink: flow("ink"), moves: flow("moves") },
    cpu_s: after.serverS - before.serverS,
    load_cpu_share: (after.loadS - before.loadS) / (after.clockS - before.clockS),
  };
  process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
}

function sendOnTime(tables, sends, startMs) {
  let next = 0;
  setInterval(() => {
    for (const nowMs = performance.now() - startMs; sends[next]?.atMs < nowMs; next++) {
      const { game, seat, act } = sends[next];
      tables[game][seat](act);
    }
  }, 1);
}

/** Reads the counts and the CPU times together, so that a late timer moves both alike. */
async function sampleAt(timeMs, serverPid, tallies) {
  await sleep(timeMs - performance.now());
  const afterName = readFileSync(`/proc/${serverPid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const { user, system } = process.cpuUsage();
  return {
    ink: tallies.ink.count,
    moves: tallies.moves.count,
    serverS: (Number(afterName[11]) + Number(afterName[12])) / TICKS_A_SECOND,
    loadS: (user + system) / 1e6,
    clockS: performance.now() / 1000,
  };
}

async function listening(port) {
  for (const limitMs = performance.now() + START_LIMIT_MS; ; await sleep(20)) {
    const socket = connect(port, "127.0.0.1");
    try {
      return await once(socket, "connect");
    } catch (error) {
      if (performance.now() > limitMs) throw error;
    } finally {
      socket.destroy();
    }
  }
}
