import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("pt-BR");

export const pt: typeof en = {
  tie: "Deu empate!",
  lastRound: "A última rodada foi jogada.",
  timeLimit: "O tempo do jogo acabou.",
  pauseRanOut: "O tempo da pausa acabou, então vale o placar até aqui.",
  tooFewLeft: "Sobraram poucos jogadores, então vale o placar até aqui.",
  finishedBy: (name) => `${name} encerrou o jogo mais cedo, então vale o placar até aqui.`,
  abandonedBy: (name) => `${name} o encerrou.`,
  hostOrModerator: "O anfitrião ou a moderação",
  arbiterOrModerator: "Um árbitro ou a moderação",
  moderator: "A moderação",
  allGone: "Todos os jogadores tinham saído.",
  idle: "Ninguém jogou por tempo demais.",
  sharePlace: (names) => `${list(names)} empataram e dividem a colocação.`,
  ranksLast: "Quem está fora fica por último, seja qual for o placar.",

  left: (name) => `${name} saiu do jogo.`,
  removed: (name) => `Removeram ${name} do jogo.`,
  forfeited: (name) => `${name} não voltou a tempo.`,
  outOfGame: "fora",
  wentAway: (name) => `${name} está ausente. O jogo continua.`,
  tookSeat: (name, from) => `${name} agora joga no lugar de ${from}.`,
  youTookSeat: (from) => `Agora você joga no lugar de ${from}.`,

  goOn: "Continuar com outra pessoa",
  goOnHint: "Quem entrar agora pode ocupar o lugar vazio, com os pontos dele.",
  goOnWatching: (names) => `Quem está assistindo pode ocupá-lo pela própria tela: ${list(names)}.`,
  goOnLocked: "A sala está trancada: ninguém novo entra até o anfitrião destrancá-la.",
  takeSeatOf: (name) => `Jogar no lugar de ${name}`,
  seatTakenBy: (name) => `${name} ocupou seu lugar enquanto você estava ausente.`,
  takeSeatBack: "Retomar seu lugar",

  finish: "Encerrar pelo placar",
  finishAsk: "O jogo acaba para todos, e o placar até aqui decide quem vence. Não vale para o ranking.",
  noWinner: "Encerrar sem vencedor",
  finishIn: (time) => `Em ${time} você poderá encerrar pelo placar.`,
  hostCanFinish: (name) => `${name} pode encerrar o jogo pelo placar.`,

  leaveLosesSeat: "Você perde seu lugar neste jogo. Os outros continuam jogando.",
  leaveEndsGame: "Sobrariam poucos jogadores, então o jogo acaba para todos e vale o placar até aqui.",
  leaveEndsBotGame: "O jogo acaba.",
  leavePausesGame: "Você perde seu lugar, e o jogo fica esperando quem está ausente.",
  leaveReturnsSeat: (name) => `O lugar volta para ${name}.`,
};
