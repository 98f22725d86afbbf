import { listIn } from "../../../i18n/lists";

const list = listIn("en");

export const en = {
  pitch: "Everyone draws and guesses at once. Be quick, but don’t be the black sheep.",
  playerRange: "3 to 6 players",
  howTo: [
    "Read the six lists. You are secretly dealt one word from them.",
    "Draw it while everyone else draws theirs.",
    "Tap another drawing to guess it. You have one try for each, and each number card goes once.",
    "Right guesses take the drawer’s tokens, the highest first. Tokens that nobody takes from you count against you.",
    "Finish early for a bonus token. It counts only if someone guessed your word, and against you if you made the most wrong guesses.",
    "The highest score after five rounds wins.",
  ],
  pasteHint: "Paste 30 or more lists: seven related words on each line.",

  difficulty: "Difficulty",
  difficulties: ["Easy", "Rising", "Hard"],
  drawingTime: "Drawing time",
  now: {
    study: "One of these words will be yours to draw. Read them, then tap Ready.",
    studied: "Keep reading. You get your word when everyone is ready.",
    watchStudy: "Read the lists: each player will draw one of these words.",
    draw: "Draw your word, and tap the other drawings to guess them.",
    finish: "All guessed! Once your drawing is clear, end your round for a bonus.",
    finished: "You have ended your round. Wait for the others.",
    watchDraw: "Everyone draws a word, and guesses the other drawings.",
    pick: "Tap the word that this drawing shows.",
    place: "Sure? A guess cannot be changed.",
    reveal: "See who guessed right.",
    tally: "Check the points, then tap Ready for the next round.",
    watchTally: "The next round starts when everyone is ready.",
    lastTally: "That was the last round. The highest total wins.",
  },
  tips: {
    study: "Everyone gets a secret word from a different list. You all draw at once, and guess each other’s words.",
    draw: (word: string) =>
      `Draw “${word}” on the white sheet, without letters or numbers. You lose points if the others do not guess it.`,
    guess:
      "Below are the others’ drawings. Tap one and pick its word. You get one try each, and the quickest scores most.",
    finish:
      "Done drawing and guessing? “End my round” takes the best bonus left. The last bonus ends the round for all.",
    reveal:
      "Each right guess wins one of the drawer’s tokens, the best first. Tokens left over count against the drawer.",
    tally:
      "A bonus counts only if someone guessed your drawing. Make the most wrong guesses, and it counts against you.",
  },
  yourWord: "Your word",
  ownList: "Your own list. Nobody else draws from it.",
  cardCount: (n: number) => `${n} ${n === 1 ? "guess" : "guesses"}`,
  bonus: "Bonus",
  bonusLeft: "Bonus tokens left",
  yourBonus: "Your bonus",
  finish: "End my round",
  finishTitle: "End your round?",
  unguessed: (names: string[]) => `You have not guessed what ${list(names)} drew.`,
  finishWarning: (n: number) => `You take a bonus of ${n}, but can no longer draw or guess in this round.`,
  keepPlaying: "Keep playing",
  finishAnyway: "End it anyway",
  placeCard: (n: number) => `Place card ${n}`,
  usedNumbers: "Each number can be used only once.",
  youPlaced: (n: number) => `You placed card ${n} here.`,
  ended: {
    lastToken: (name: string) => `${name} took the last bonus, which ends the round.`,
    allFinished: "Everyone present ended their round.",
    time: "Time ran out.",
    unknown: "The round is over.",
  },
  whatIsIt: "The word was…",
  previous: "Previous",
  toScores: "Scores",
  whoWon: "See who won",
  drawnBy: (name: string) => `By ${name}`,
  noGuesses: "Nobody made a guess.",
  roundScores: "This round",
  why: {
    received: (n: number) => (n === 0 ? "No right guess" : `Guessed ${n} ${n === 1 ? "drawing" : "drawings"} right`),
    kept: (missed: number, right: number) =>
      right === 0
        ? "Nobody guessed the drawing"
        : missed === 0
          ? "Everyone guessed the drawing"
          : `Drawing missed by ${missed} ${missed === 1 ? "player" : "players"}`,
    noBonus: "Took no bonus",
    bonus: (n: number) => `Bonus of ${n} for ending early`,
    lostBonus: (n: number) => `Bonus of ${n} lost: nobody guessed the drawing`,
    sheepBonus: (n: number) => `Black sheep: the bonus of ${n} is taken off`,
  },
  score: { round: "round", total: "total" },
  noBlackSheep: "No black sheep: no single player made the most wrong guesses.",
  blackSheep: (name: string, n: number, hasBonus: boolean) =>
    `${name} is the black sheep, with the most wrong guesses (${n}). ${hasBonus ? "That turns a bonus into minus points." : "Without a bonus, that costs nothing."}`,
  placedMarker: (name: string, drawer: string) => `${name} guesses ${drawer}’s drawing`,
};
