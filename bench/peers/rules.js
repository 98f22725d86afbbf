// The guessing game that both peers host. Each player has a secret number, and puts one number card face down on
// every other player's pile. When all the cards are down, the round is scored and the next one is dealt.

export const SEATS = 6;
export const GUESSES_A_ROUND = SEATS - 1;
export const NUMBERS = [1, 2, 3, 4, 5, 6, 7];

export const eachSeat = (make) => Array.from({ length: SEATS }, (_, seat) => make(seat));

/** `guesses` holds the number that this seat has put on each pile in this round, or 0. */
export function isAllowed(seat, guesses, pile, number) {
  const isOpen = Number.isInteger(pile) && pile !== seat && guesses[pile] === 0;
  return isOpen && NUMBERS.includes(number) && !guesses.includes(number);
}

/** Each pile lists the seats whose cards are on it, from the first to the last. */
export const isRoundOver = (piles) => piles.every((pile) => pile.length === GUESSES_A_ROUND);

/** Earlier right guesses earn more. */
export function score(scores, piles, players) {
  piles.forEach((pile, owner) => {
    const right = pile.filter((seat) => players[seat].guesses[owner] === players[owner].number);
    right.forEach((seat, place) => {
      scores[seat] += GUESSES_A_ROUND - place;
    });
  });
}

export const dealt = (shuffled) => eachSeat((seat) => ({ number: shuffled[seat], guesses: eachSeat(() => 0) }));
