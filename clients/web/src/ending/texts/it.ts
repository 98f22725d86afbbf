import { listIn } from "../../i18n/lists";
import type { en } from "./en";

const list = listIn("it");

export const it: typeof en = {
  stillWatching: (names: string[]) =>
    `${list(names)} ${names.length > 1 ? "stanno" : "sta"} ancora guardando il finale.`,
  rematchWaits: "La rivincita aspetterà.",
  nextGame: "La prossima partita è pronta",
  startsSoon: "Inizia quando ci sono tutti, entro un minuto.",
  startNow: "Inizia senza aspettare",
  nextWaitsForYou: "La prossima partita ti aspetta.",
  nextHasStarted: "La prossima partita è iniziata.",
  goNow: "Vai ora",
  evening: "Classifica della serata",
  games: (n: number) => `${n} ${n === 1 ? "partita" : "partite"}`,
  wins: (n: number) => `${n} ${n === 1 ? "vittoria" : "vittorie"}`,
  eveningRule: "Ogni partita dà 3 punti al primo, 2 al secondo, 1 al terzo e nessuno all’ultimo.",
  lastGame: "Vedi l’ultima partita",
  reset: "Azzera la classifica",
  resetQuestion: "Tutti tornano a 0 punti.",
  scanToJoin: "Entra con il telefono",
  seeDrawings: "Vedi i disegni",
  drawings: "I disegni",
  tapToSave: "Tocca un disegno per vederlo nascere, salvarlo o condividerlo.",
  drawnBy: (name: string) => `di ${name}`,
  takenFor: "Scambiato per",
  quoted: (text: string) => `«${text}»`,
  names: (names: string[]) => list(names),
  more: "Altri disegni",
  saveAll: "Salvali tutti",
  allInOne: "Tutti i disegni in un’immagine, o uno dopo l’altro in un’animazione.",
  bestOnly: (n: number) => `I ${n} disegni con più risposte sbagliate, in un’immagine o in un’animazione.`,
  picture: "Salva un’immagine",
  animation: "Salva un’animazione",
  making: "Creazione del file",
  share: "Condividi",
  download: "Scarica",
  downloaded: "Cercalo tra i tuoi download.",
  nothingToSave: "Non c’è più nulla da salvare.",
};
