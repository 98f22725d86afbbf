// When each player sends what, for each workload. The rates are those of Inktable's own load generator.

import { eachSeat, GUESSES_A_ROUND, SEATS } from "./rules.js";

const CHUNK_MS = 50;
const MOVE_MS = 1000;
const ROUND_MS = 90_000;
// The fractional parts of the golden ratio's multiples are spread evenly from 0 to 1.
const GOLDEN = 0.6180339887498949;

/** Gives each `{ atMs, game, seat, act }` of the first `lengthMs`, in order. An act is "ink" or the name of a move. */
export function timetable({ workload, games }, lengthMs) {
  if (workload === "ink") return inTurns(games, lengthMs, CHUNK_MS, "ink");
  if (workload === "moves") return inTurns(games, lengthMs, MOVE_MS, "guess");
  const sends = Array.from({ length: games }, (_, game) => [...playing(game, lengthMs)]).flat();
  return sends.filter(({ atMs }) => atMs >= 0 && atMs < lengthMs).sort((one, other) => one.atMs - other.atMs);
}

/** All the players take turns at even gaps, and so do the players of one game. */
function inTurns(games, lengthMs, periodMs, act) {
  const gapMs = periodMs / (games * SEATS);
  return Array.from({ length: Math.ceil(lengthMs / gapMs) }, (_, turn) => {
    return { atMs: turn * gapMs, game: turn % games, seat: Math.floor(turn / games) % SEATS, act };
  });
}

/** A table starts as if its drawing began up to 70 s ago, or will begin within 20 s. */
function* playing(game, lengthMs) {
  const headStartMs = ((((game * GOLDEN) % 1) * ROUND_MS + 20_000) % ROUND_MS) - 20_000;
  for (let beganMs = -headStartMs; beganMs < lengthMs; beganMs += ROUND_MS) {
    const within = (fromS, untilS) => beganMs + 1000 * (fromS + Math.random() * (untilS - fromS));
    for (const seat of eachSeat((each) => each)) {
      const send = (act, atMs) => ({ atMs, game, seat, act });
      const penDownMs = within(0, 2);
      for (let drawnMs = 0; drawnMs < 20_000; drawnMs += CHUNK_MS) yield send("ink", penDownMs + drawnMs);
      for (let guess = 0; guess < GUESSES_A_ROUND; guess++) yield send("guess", within(22, 62));
      // The fifth finish ends the drawing. One player never gets ready, so the clock ends the reveal and the study.
      if (seat < SEATS - 1) yield send("finish", Math.max(0, beganMs + 1000 * (66 + seat)));
      if (seat > 0) yield* [send("ready", within(71, 77)), send("ready", within(81, 87))];
    }
  }
}
