import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("it");

export const it: typeof en = {
  pitch: "Tutti disegnano e indovinano insieme. Fai in fretta, ma non essere la pecora nera.",
  playerRange: "Da 3 a 6 giocatori",
  howTo: [
    "Leggi le sei liste. Ricevi in segreto una delle parole.",
    "Disegnala mentre gli altri disegnano la loro.",
    "Tocca un altro disegno per indovinarlo. Hai un tentativo per disegno, e ogni carta numero si usa una volta sola.",
    "Chi indovina prende i gettoni di chi ha disegnato, dal più alto. Quelli che ti restano sono punti in meno.",
    "Finisci presto per prendere un gettone bonus. Vale solo se qualcuno indovina la tua parola, e ti toglie punti se hai sbagliato più di tutti.",
    "Vince chi ha più punti dopo cinque round.",
  ],
  pasteHint: "Incolla almeno 30 liste: sette parole affini per riga.",

  difficulty: "Difficoltà",
  difficulties: ["Facile", "Crescente", "Difficile"],
  drawingTime: "Tempo per disegnare",
  now: {
    study: "Disegnerai una di queste parole. Leggile, poi tocca Pronto.",
    studied: "Continua a leggere. Avrai la tua parola quando tutti saranno pronti.",
    watchStudy: "Leggete le liste: ognuno disegnerà una di queste parole.",
    draw: "Disegna la tua parola e tocca gli altri disegni per indovinarli.",
    finish: "Hai risposto a tutti! Se il disegno è chiaro, chiudi e prendi un bonus.",
    finished: "Hai chiuso il tuo round. Aspetta gli altri.",
    watchDraw: "Ognuno disegna una parola e indovina gli altri disegni.",
    pick: "Tocca la parola che vedi in questo disegno.",
    place: "Confermi? La risposta non si cambia.",
    reveal: "Ecco chi ha indovinato.",
    tally: "Guarda i punti, poi tocca Pronto per il prossimo round.",
    watchTally: "Il prossimo round inizia quando tutti sono pronti.",
    lastTally: "Era l’ultimo round. Vince il totale più alto.",
  },
  tips: {
    study:
      "Ognuno riceve una parola segreta da una lista diversa. Disegnate tutti insieme e indovinate le parole degli altri.",
    draw: (word) =>
      `Disegna “${word}” sul foglio bianco, senza lettere né numeri. Perdi punti se gli altri non indovinano.`,
    guess:
      "Qui sotto ci sono i disegni degli altri. Toccane uno e scegli la parola. Hai un tentativo per disegno, e chi fa prima prende di più.",
    finish:
      "Hai disegnato e risposto? “Chiudi il mio round” prende il bonus più alto rimasto. L’ultimo bonus chiude il round per tutti.",
    reveal:
      "Ogni risposta giusta prende un gettone a chi ha disegnato, dal più alto. Quelli che gli restano sono punti in meno.",
    tally: "Il bonus vale solo se qualcuno indovina il tuo disegno. Se sbagli più di tutti, ti toglie punti.",
  },
  yourWord: "La tua parola",
  ownList: "La tua lista. Nessun altro disegna da qui.",
  cardCount: (n) => `${n} ipotesi`,
  bonus: "Bonus",
  bonusLeft: "Bonus rimasti",
  yourBonus: "Il tuo bonus",
  finish: "Chiudi il mio round",
  finishTitle: "Chiudere il tuo round?",
  unguessed: (names) => `Manca la tua risposta per ${list(names)}.`,
  finishWarning: (n) => `Prendi un bonus da ${n}, ma in questo round non puoi più disegnare né indovinare.`,
  keepPlaying: "Continua a giocare",
  finishAnyway: "Chiudi lo stesso",
  placeCard: (n) => `Gioca la carta ${n}`,
  usedNumbers: "Ogni numero si usa una volta sola.",
  youPlaced: (n) => `Qui hai giocato la carta ${n}.`,
  ended: {
    lastToken: (name) => `${name} ha preso l’ultimo bonus, che chiude il round.`,
    allFinished: "Tutti i presenti hanno chiuso il round.",
    time: "Il tempo è scaduto.",
    unknown: "Il round è finito.",
  },
  whatIsIt: "La parola era…",
  previous: "Precedente",
  toScores: "Punteggi",
  whoWon: "Chi ha vinto?",
  drawnBy: (name) => `Di ${name}`,
  noGuesses: "Nessuno ha tentato.",
  roundScores: "In questo round",
  why: {
    received: (n) => (n === 0 ? "Nessuna risposta giusta" : `Ha indovinato ${n} ${n === 1 ? "disegno" : "disegni"}`),
    kept: (missed, right) =>
      right === 0
        ? "Nessuno ha indovinato il disegno"
        : missed === 0
          ? "Tutti hanno indovinato il disegno"
          : `Disegno non indovinato da ${missed} ${missed === 1 ? "persona" : "persone"}`,
    noBonus: "Non ha preso bonus",
    bonus: (n) => `Bonus da ${n} per aver chiuso presto`,
    lostBonus: (n) => `Bonus da ${n} perso: nessuno ha indovinato il disegno`,
    sheepBonus: (n) => `Pecora nera: il bonus da ${n} si sottrae`,
  },
  score: { round: "round", total: "totale" },
  noBlackSheep: "Niente pecora nera: nessuno ha sbagliato più di tutti gli altri.",
  blackSheep: (name, n, hasBonus) =>
    `${name} è la pecora nera, con più errori di tutti (${n}). ${hasBonus ? "Così il bonus vale in negativo." : "Senza bonus, non costa nulla."}`,
  placedMarker: (name, drawer) => `${name} risponde al disegno di ${drawer}`,
};
