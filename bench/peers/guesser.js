// A player of the guessing game, for either peer.

import { eachSeat, GUESSES_A_ROUND, NUMBERS, SEATS } from "./rules.js";

export class Guesser {
  #due = 0;
  #sent = 0;
  #round = 0;

  constructor(seat, saw, guess) {
    Object.assign(this, { seat, saw, guess });
  }

  moveIsDue() {
    this.#due++;
    this.#play();
  }

  /** Takes the table as this player now sees it. */
  look({ round, piles }) {
    const made = eachSeat(() => round * GUESSES_A_ROUND);
    for (const pile of piles) for (const seat of pile) made[seat]++;
    made.forEach((total, sender) => {
      this.saw(sender, this.seat, total);
    });
    this.#round = round;
    this.#play();
  }

  /** A move of the next round waits until this player has seen that round begin. The wait counts as latency. */
  #play() {
    for (; this.#sent < Math.min(this.#due, (this.#round + 1) * GUESSES_A_ROUND); this.#sent++) {
      const pile = (this.seat + 1 + (this.#sent % GUESSES_A_ROUND)) % SEATS;
      this.guess(pile, NUMBERS[(this.seat + this.#sent) % NUMBERS.length]);
    }
  }
}
