// Counts what the players see of one kind of message: chunks, or moves.

import { eachSeat, SEATS } from "./rules.js";

export class Tally {
  /** Deliveries, or moves, that have been completed so far. */
  count = 0;
  #latenciesMs = [];
  #dueMs;
  #seen;
  #completed;

  /** With `wholeTable`, the unit is a message that all six have seen; without, one delivery to another player. */
  constructor({ games, wholeTable, fromMs }) {
    Object.assign(this, { wholeTable, fromMs });
    this.#dueMs = Array.from({ length: games }, () => eachSeat(() => []));
    this.#seen = Array.from({ length: games }, () => eachSeat(() => eachSeat(() => 0)));
    this.#completed = Array.from({ length: games }, () => eachSeat(() => 0));
  }

  /** Notes when `sender`'s next message is due. Nothing is due after the window. */
  expect(game, sender, dueMs) {
    this.#dueMs[game][sender].push(dueMs);
  }

  /** `viewer` has now seen the first `total` messages of `sender`. */
  saw(game, sender, viewer, total) {
    const seen = this.#seen[game][sender];
    if (total <= seen[viewer]) return;
    const nowMs = performance.now();
    if (viewer !== sender) {
      for (let index = seen[viewer]; index < total; index++) {
        const dueMs = this.#dueMs[game][sender][index];
        if (dueMs >= this.fromMs) this.#latenciesMs.push(nowMs - dueMs);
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
        this.#dueMs[game][sender].forEach((dueMs, index) => {
          if (dueMs < this.fromMs) return;
          const behind = seen.filter((total, viewer) => viewer !== sender && total <= index);
          result.due += this.wholeTable ? 1 : SEATS - 1;
          result.missing += this.wholeTable ? Number(Math.min(...seen) <= index) : behind.length;
          result.waitsMs.push(...behind.map(() => nowMs - dueMs));
        });
      });
    });
    return result;
  }

  summary() {
    const { due, missing, waitsMs } = this.outstanding();
    const sorted = Float64Array.from(this.#latenciesMs.concat(waitsMs)).sort();
    const percentile = (share) => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    return { due, missing, p50_ms: percentile(0.5), p99_ms: percentile(0.99) };
  }
}
