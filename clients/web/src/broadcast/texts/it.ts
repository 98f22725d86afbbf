import type { en } from "./en";

export const it: typeof en = {
  broadcast: "Trasmissione",
  live: "In diretta",
  behind: "Un round in differita",
  inTurn: "A rotazione",
  previous: "Precedente",
  before: (n: number) => `prima del round ${n}`,
  beforeFinal: "prima della finale",
  over: "Finita",
  soon: "La partita sta per iniziare.",
  afterFirstRound: "Questo tavolo va in onda alla fine del primo round della partita.",
  afterAllTables: "Questo tavolo va in onda quando tutti i tavoli hanno finito.",
  noSpectators: "I tavoli non ammettono spettatori, quindi si vedono solo i risultati.",
  runBehind: "Trasmetti con un round di ritardo",
  runBehindHint: "Il pubblico vede parole e risposte segrete, a round finito.",
  ownListHint: "Con le tue parole, aspetta che tutti i tavoli abbiano finito.",
  pageLink: "Pagina per uno streaming o una sala",
  obsLink: "Fonte per OBS",
  parts: {
    all: "Panoramica",
    featured: "In primo piano",
    tables: "Tutti i tavoli",
    standings: "Classifica",
    bracket: "Tabellone",
  },
};
