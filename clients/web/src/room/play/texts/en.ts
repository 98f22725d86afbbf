import { listIn } from "../../../i18n/lists";

const list = listIn("en");

export const en = {
  // Why a game ended
  tie: "It’s a tie!",
  lastRound: "The last round has been played.",
  timeLimit: "The game’s time was up.",
  pauseRanOut: "The pause ran out, so the score so far counts.",
  tooFewLeft: "Too few were left, so the score so far counts.",
  finishedBy: (name: string) => `${name} ended the game early, so the score so far counts.`,
  abandonedBy: (name: string) => `${name} ended it.`,
  hostOrModerator: "The host or a moderator",
  arbiterOrModerator: "An arbiter or a moderator",
  moderator: "A moderator",
  allGone: "Every player had gone.",
  idle: "Nobody had made a move for too long.",
  sharePlace: (names: string[]) => `${list(names)} are level, and share their place.`,
  ranksLast: "Whoever is out ranks last, whatever the score.",

  // Who has gone
  left: (name: string) => `${name} left the game.`,
  removed: (name: string) => `${name} was removed from the game.`,
  forfeited: (name: string) => `${name} did not come back in time.`,
  outOfGame: "out",
  wentAway: (name: string) => `${name} is away. The game goes on.`,
  tookSeat: (name: string, from: string) => `${name} now plays in place of ${from}.`,
  youTookSeat: (from: string) => `You now play in place of ${from}.`,

  // Going on with someone else
  goOn: "Go on with someone else",
  goOnHint: "Anyone who joins now can take the empty seat, with its score.",
  goOnWatching: (names: string[]) => `Watching now, and can take it on their own screen: ${list(names)}.`,
  goOnLocked: "The room is locked, so nobody new can join until the host unlocks it.",
  takeSeatOf: (name: string) => `Take ${name}’s seat`,
  seatTakenBy: (name: string) => `${name} took your seat while you were away.`,
  takeSeatBack: "Take your seat back",

  // Ending a game early
  finish: "Finish by the score",
  finishAsk: "The game ends for everyone, and the score so far decides who wins. It is not rated.",
  noWinner: "End with no winner",
  finishIn: (time: string) => `In ${time} you can finish by the score.`,
  hostCanFinish: (name: string) => `${name} can finish the game by the score.`,

  // Leaving
  leaveLosesSeat: "You will lose your seat in this game. The others play on.",
  leaveEndsGame: "Too few would be left, so the game ends for everyone, and the score so far counts.",
  leaveEndsBotGame: "The game ends.",
  leavePausesGame: "You will lose your seat, and the game will wait for those who are away.",
  leaveReturnsSeat: (name: string) => `The seat goes back to ${name}.`,
};
