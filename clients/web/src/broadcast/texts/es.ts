import type { en } from "./en";

export const es: typeof en = {
  broadcast: "Transmisión",
  live: "En directo",
  behind: "Una ronda de retraso",
  inTurn: "Por turnos",
  previous: "Anterior",
  before: (n: number) => `antes de la ronda ${n}`,
  beforeFinal: "antes de la final",
  over: "Terminada",
  soon: "La partida está a punto de empezar.",
  afterFirstRound: "Esta mesa se emite cuando termine la primera ronda de su partida.",
  afterAllTables: "Esta mesa se emite cuando terminen todas las mesas.",
  noSpectators: "Las mesas no admiten espectadores, así que solo se ven los resultados.",
  runBehind: "Transmitir con una ronda de retraso",
  runBehindHint: "El público ve las palabras y respuestas secretas, una vez terminada la ronda.",
  ownListHint: "Con tus propias palabras, espera a que terminen todas las mesas.",
  pageLink: "Página para un directo o una sala",
  obsLink: "Fuente para OBS",
  parts: {
    all: "General",
    featured: "Mesa destacada",
    tables: "Todas las mesas",
    standings: "Clasificación",
    bracket: "Cuadro",
  },
};
