import type { en } from "./en";

export const pt: typeof en = {
  broadcast: "Transmissão",
  live: "Ao vivo",
  behind: "Uma rodada de atraso",
  inTurn: "Uma de cada vez",
  previous: "Anterior",
  before: (n: number) => `antes da rodada ${n}`,
  beforeFinal: "antes da final",
  over: "Encerrada",
  soon: "A partida já vai começar.",
  afterFirstRound: "Esta mesa entra no ar quando a primeira rodada da partida terminar.",
  afterAllTables: "Esta mesa entra no ar quando todas as mesas terminarem.",
  noSpectators: "As mesas não aceitam espectadores, então só os resultados aparecem.",
  runBehind: "Transmitir com uma rodada de atraso",
  runBehindHint: "O público vê as palavras e os palpites secretos, depois que a rodada termina.",
  ownListHint: "Com as suas palavras, ela espera todas as mesas terminarem.",
  pageLink: "Página para uma live ou um telão",
  obsLink: "Fonte para o OBS",
  parts: {
    all: "Geral",
    featured: "Mesa em destaque",
    tables: "Todas as mesas",
    standings: "Classificação",
    bracket: "Chave",
  },
};
