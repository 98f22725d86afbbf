// Seats the players, sends their messages on time, and prints the figures of `PeerRun` as JSON.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { SEATS } from "./rules.js";
import { Tally } from "./tally.js";

const PERIOD_MS = { ink: 50, moves: 1000 };
const WARM_UP_MS = 6000;
const DRAIN_LIMIT_MS = 1500;
const START_LIMIT_MS = 30_000;
const SEATING_AT_ONCE = 8;
// The unit of /proc/PID/stat, which is the same on every Linux.
const TICKS_A_SECOND = 100;

/**
 * `seatTable(game, saw)` gives a function for each seat, which sends that player's next message. Players call
 * `saw(sender, viewer, total)` with how many of a sender's messages they have seen so far.
 */
export async function measure(plan, seatTable) {
  await listening(plan.port);
  let tally;
  const tables = [];
  const unseated = Array(plan.games).keys();
  const seatSome = async () => {
    for (const game of unseated) {
      tables[game] = await seatTable(game, (sender, viewer, total) => tally?.saw(game, sender, viewer, total));
    }
  };
  await Promise.all(Array.from({ length: SEATING_AT_ONCE }, seatSome));

  const startMs = performance.now();
  const periodMs = PERIOD_MS[plan.workload];
  const wholeTable = plan.workload === "moves";
  const [fromMs, untilMs] = [startMs + WARM_UP_MS, startMs + WARM_UP_MS + plan.seconds * 1000];
  tally = new Tally({ games: plan.games, periodMs, wholeTable, startMs, fromMs, untilMs });
  sendOnTime(tables, tally);

  const before = await sampleAt(fromMs, plan.serverPid, tally);
  const after = await sampleAt(untilMs, plan.serverPid, tally);
  do await sleep(150);
  while (tally.outstanding().missing > 0 && performance.now() < untilMs + DRAIN_LIMIT_MS);

  const figures = {
    ...tally.summary(),
    count: after.count - before.count,
    cpu_s: after.serverS - before.serverS,
    load_cpu_share: (after.loadS - before.loadS) / (after.clockS - before.clockS),
  };
  process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
}

function sendOnTime(tables, tally) {
  let turn = 0;
  setInterval(() => {
    for (const nowMs = Math.min(performance.now(), tally.untilMs); ; turn++) {
      const game = turn % tables.length;
      const lap = Math.floor(turn / tables.length);
      if (tally.dueMs(game, lap % SEATS, Math.floor(lap / SEATS)) >= nowMs) return;
      tables[game][lap % SEATS]();
    }
  }, 1);
}

/** Reads the count and the CPU times together, so that a late timer moves both alike. */
async function sampleAt(timeMs, serverPid, tally) {
  await sleep(timeMs - performance.now());
  const afterName = readFileSync(`/proc/${serverPid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const { user, system } = process.cpuUsage();
  return {
    count: tally.count,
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
