import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("es");

export const es: typeof en = {
  tie: "¡Empate!",
  lastRound: "Se jugó la última ronda.",
  timeLimit: "Se acabó el tiempo de la partida.",
  pauseRanOut: "Se agotó la pausa, así que valen los puntos hasta ahora.",
  tooFewLeft: "Quedaban muy pocos, así que valen los puntos hasta ahora.",
  finishedBy: (name) => `${name} terminó la partida antes de tiempo, así que valen los puntos hasta ahora.`,
  abandonedBy: (name) => `${name} la terminó.`,
  hostOrModerator: "El anfitrión o un moderador",
  arbiterOrModerator: "Un árbitro o un moderador",
  moderator: "Un moderador",
  allGone: "Se habían ido todos.",
  idle: "Nadie jugó durante demasiado tiempo.",
  sharePlace: (names) => `${list(names)} empatan y comparten el puesto.`,
  ranksLast: "Quien está fuera queda al final, tenga los puntos que tenga.",

  left: (name) => `${name} dejó la partida.`,
  removed: (name) => `Sacaron a ${name} de la partida.`,
  forfeited: (name) => `${name} no volvió a tiempo.`,
  outOfGame: "fuera",
  wentAway: (name) => `${name} está ausente. La partida sigue.`,
  tookSeat: (name, from) => `${name} juega ahora en lugar de ${from}.`,
  youTookSeat: (from) => `Ahora juegas en lugar de ${from}.`,

  goOn: "Seguir con otra persona",
  goOnHint: "Quien entre ahora puede ocupar el lugar vacío, con sus puntos.",
  goOnWatching: (names) => `Quien está mirando puede ocuparlo desde su pantalla: ${list(names)}.`,
  goOnLocked: "La sala está cerrada: no entra nadie nuevo hasta que el anfitrión la abra.",
  takeSeatOf: (name) => `Jugar en lugar de ${name}`,
  seatTakenBy: (name) => `${name} ocupó tu lugar mientras no estabas.`,
  takeSeatBack: "Recuperar tu lugar",

  finish: "Terminar por puntos",
  finishAsk:
    "La partida termina para todos, y los puntos hasta ahora deciden quién gana. No cuenta para la clasificación.",
  noWinner: "Terminar sin ganador",
  finishIn: (time) => `En ${time} podrás terminar por puntos.`,
  hostCanFinish: (name) => `${name} puede terminar la partida por puntos.`,

  leaveLosesSeat: "Perderás tu lugar en esta partida. Los demás siguen jugando.",
  leaveEndsGame: "Quedarían muy pocos, así que la partida termina para todos y valen los puntos hasta ahora.",
  leaveEndsBotGame: "La partida termina.",
  leavePausesGame: "Perderás tu lugar, y la partida esperará a quienes están ausentes.",
  leaveReturnsSeat: (name) => `El lugar vuelve a ${name}.`,
};
