import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("it");

export const it: typeof en = {
  tie: "È un pareggio!",
  lastRound: "Si è giocato l’ultimo round.",
  timeLimit: "Il tempo della partita è scaduto.",
  pauseRanOut: "La pausa è scaduta: vale il punteggio fin qui.",
  tooFewLeft: "Sono rimasti in pochi: vale il punteggio fin qui.",
  finishedBy: (name) => `${name} ha chiuso la partita in anticipo: vale il punteggio fin qui.`,
  abandonedBy: (name) => `${name} l’ha chiusa.`,
  hostOrModerator: "L’host o un moderatore",
  arbiterOrModerator: "Un arbitro o un moderatore",
  moderator: "Un moderatore",
  allGone: "Se n’erano andati tutti.",
  idle: "Nessuno faceva una mossa da troppo tempo.",
  sharePlace: (names) => `${list(names)} sono a pari merito.`,
  ranksLast: "Chi è fuori finisce in fondo, qualunque sia il punteggio.",

  left: (name) => `${name} ha lasciato la partita.`,
  removed: (name) => `Hanno tolto ${name} dalla partita.`,
  forfeited: (name) => `${name} non ha fatto in tempo a tornare.`,
  outOfGame: "fuori",
  wentAway: (name) => `${name} è assente. La partita continua.`,
  tookSeat: (name, from) => `Ora ${name} gioca al posto di ${from}.`,
  youTookSeat: (from) => `Ora giochi al posto di ${from}.`,

  goOn: "Continua con qualcun altro",
  goOnHint: "Chi entra adesso può prendere il posto vuoto, con i suoi punti.",
  goOnWatching: (names) => `Chi sta guardando può prenderlo dal proprio schermo: ${list(names)}.`,
  goOnLocked: "La stanza è chiusa: non entra nessuno finché l’host non la apre.",
  takeSeatOf: (name) => `Prendi il posto di ${name}`,
  seatTakenBy: (name) => `${name} ha preso il tuo posto mentre eri assente.`,
  takeSeatBack: "Riprendi il tuo posto",

  finish: "Chiudi ai punti",
  finishAsk: "La partita finisce per tutti e il punteggio fin qui decide chi vince. Non vale per la classifica.",
  noWinner: "Chiudi senza vincitore",
  finishIn: (time) => `Tra ${time} potrai chiudere ai punti.`,
  hostCanFinish: (name) => `${name} può chiudere la partita ai punti.`,

  leaveLosesSeat: "Perderai il tuo posto in questa partita. Gli altri continuano a giocare.",
  leaveEndsGame: "Resterebbero in pochi, quindi la partita finisce per tutti e vale il punteggio fin qui.",
  leaveEndsBotGame: "La partita finisce.",
  leavePausesGame: "Perderai il tuo posto, e la partita aspetterà chi è assente.",
  leaveReturnsSeat: (name) => `Il posto torna a ${name}.`,
};
