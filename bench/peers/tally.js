// Keeps the load's timetable, and counts what the players see of it.

import { eachSeat, SEATS } from "./rules.js";

export class Tally {
  /** Deliveries, or moves, that have been completed so far. */
  count = 0;
  #latenciesMs = [];
  #seen;
  #completed;

  /** With `wholeTable`, the unit is a message that all six have seen; without, one delivery to another player. */
  constructor({ games, periodMs, wholeTable, startMs, fromMs, untilMs }) {
    Object.assign(this, { games, periodMs, wholeTable, startMs, fromMs, untilMs });
    this.#seen = Array.from({ length: games }, () => eachSeat(() => eachSeat(() => 0)));
    this.#completed = Array.from({ length: games }, () => eachSeat(() => 0));
  }

  /** All the players take turns at even gaps, and so do the players of one game. */
  dueMs(game, seat, index) {
    return this.startMs + this.periodMs * (index + (seat * this.games + game) / (SEATS * this.games));
  }

  /** `viewer` has now seen the first `total` messages of `sender`. */
  saw(game, sender, viewer, total) {
    const seen = this.#seen[game][sender];
    if (total <= seen[viewer]) return;
    const nowMs = performance.now();
    if (viewer !== sender) {
      for (let index = seen[viewer]; index < total; index++) {
        const dueMs = this.dueMs(game, sender, index);
        if (this.#inWindow(dueMs)) this.#latenciesMs.push(nowMs - dueMs);
      }
    }
    seen[viewer] = total;
    const completed = this.wholeTable ? Math.min(...seen) : seen.reduce((sum, one) => sum + one);
    this.count += completed - this.#completed[game][sender];
    this.#completed[game][sender] = completed;
  }

  /** What was due in the window, what of it is still undone, and how long each unseen message has waited. */
  outstanding() {
    const nowMs = performance.now();
    const result = { due: 0, missing: 0, waitsMs: [] };
    this.#seen.forEach((table, game) => {
      table.forEach((seen, sender) => {
        for (let index = 0; this.dueMs(game, sender, index) < this.untilMs; index++) {
          const dueMs = this.dueMs(game, sender, index);
          if (!this.#inWindow(dueMs)) continue;
          const behind = seen.filter((total, viewer) => viewer !== sender && total <= index);
          result.due += this.wholeTable ? 1 : SEATS - 1;
          result.missing += this.wholeTable ? Number(Math.min(...seen) <= index) : behind.length;
          result.waitsMs.push(...behind.map(() => nowMs - dueMs));
        }
      });
    });
    return result;
  }

  summary() {
    const { due, missing, waitsMs } = this.outstanding();
    const sorted = Float64Array.from(this.#latenciesMs.concat(waitsMs)).sort();
    const percentile = (share) => sorted[Math.ceil(share * sorted.length) - 1];
    return { due, missing, p50_ms: percentile(0.5), p99_ms: percentile(0.99) };
  }

  #inWindow(timeMs) {
    return timeMs >= this.fromMs && timeMs < this.untilMs;
  }
}
