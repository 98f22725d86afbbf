import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("es");

export const es: typeof en = {
  pitch: "Todos dibujan y adivinan a la vez. Date prisa, pero no seas la oveja negra.",
  playerRange: "De 3 a 6 jugadores",
  howTo: [
    "Lee las seis listas. Recibes en secreto una de sus palabras.",
    "Dibújala mientras los demás dibujan la suya.",
    "Toca otro dibujo para adivinarlo. Tienes un intento por dibujo, y cada carta de número se usa una sola vez.",
    "Quien acierta se lleva las fichas de quien dibujó, de mayor a menor. Las que nadie te quite te restan puntos.",
    "Termina pronto y llévate un bono. Solo suma si alguien adivinó tu palabra, y resta si eres quien más falló.",
    "Gana quien tenga más puntos tras cinco rondas.",
  ],
  pasteHint: "Pega 30 listas o más: siete palabras relacionadas en cada línea.",

  difficulty: "Dificultad",
  difficulties: ["Fácil", "Creciente", "Difícil"],
  drawingTime: "Tiempo para dibujar",
  now: {
    study: "Vas a dibujar una de estas palabras. Léelas y toca Listo.",
    studied: "Sigue leyendo. Tendrás tu palabra cuando todos estén listos.",
    watchStudy: "Cada jugador dibujará una de las palabras de estas listas.",
    draw: "Dibuja tu palabra y toca los otros dibujos para adivinarlos.",
    finish: "¡Respondiste a todos! Si tu dibujo se entiende, cierra y toma un bono.",
    finished: "Cerraste tu ronda. Espera a los demás.",
    watchDraw: "Cada uno dibuja una palabra y adivina los otros dibujos.",
    pick: "Toca la palabra que muestra este dibujo.",
    place: "¿Seguro? La respuesta no se puede cambiar.",
    reveal: "Mira quién acertó.",
    tally: "Revisa los puntos y toca Listo para la siguiente ronda.",
    watchTally: "La siguiente ronda empieza cuando todos estén listos.",
    lastTally: "Fue la última ronda. Gana el total más alto.",
  },
  tips: {
    study:
      "Cada uno recibe una palabra secreta de una lista distinta. Todos dibujan a la vez y adivinan las palabras de los demás.",
    draw: (word) =>
      `Dibuja “${word}” en la hoja blanca, sin letras ni números. Pierdes puntos si los demás no lo adivinan.`,
    guess:
      "Abajo están los dibujos de los demás. Toca uno y elige su palabra. Tienes un intento por dibujo, y quien acierta antes gana más.",
    finish:
      "¿Ya dibujaste y respondiste? “Cerrar mi ronda” toma el mejor bono que quede. El último bono cierra la ronda de todos.",
    reveal: "Cada acierto se lleva una ficha de quien dibujó, primero la mayor. Las que sobran le restan puntos.",
    tally: "El bono solo suma si alguien adivinó tu dibujo. Si eres quien más falló, te resta.",
  },
  yourWord: "Tu palabra",
  ownList: "Tu lista. Nadie más dibuja de ella.",
  cardCount: (n) => `${n} ${n === 1 ? "respuesta" : "respuestas"}`,
  bonus: "Bonos",
  bonusLeft: "Bonos que quedan",
  yourBonus: "Tu bono",
  finish: "Cerrar mi ronda",
  finishTitle: "¿Cerrar tu ronda?",
  unguessed: (names) => `Falta tu respuesta para ${list(names)}.`,
  finishWarning: (n) => `Te llevas un bono de ${n}, pero ya no podrás dibujar ni adivinar en esta ronda.`,
  keepPlaying: "Seguir jugando",
  finishAnyway: "Cerrar de todos modos",
  placeCard: (n) => `Poner la carta ${n}`,
  usedNumbers: "Cada número se usa una sola vez.",
  youPlaced: (n) => `Pusiste aquí la carta ${n}.`,
  ended: {
    lastToken: (name) => `${name} tomó el último bono, y eso cierra la ronda.`,
    allFinished: "Todos los presentes cerraron su ronda.",
    time: "Se acabó el tiempo.",
    unknown: "La ronda terminó.",
  },
  whatIsIt: "La palabra era…",
  previous: "Anterior",
  toScores: "Puntos",
  whoWon: "Ver quién ganó",
  drawnBy: (name) => `De ${name}`,
  noGuesses: "Nadie intentó adivinarlo.",
  roundScores: "Esta ronda",
  why: {
    received: (n) => (n === 0 ? "Ningún acierto" : `Acertó ${n} ${n === 1 ? "dibujo" : "dibujos"}`),
    kept: (missed, right) =>
      right === 0
        ? "Nadie adivinó el dibujo"
        : missed === 0
          ? "Todos adivinaron el dibujo"
          : `Dibujo no adivinado por ${missed} ${missed === 1 ? "persona" : "personas"}`,
    noBonus: "No tomó bono",
    bonus: (n) => `Bono de ${n} por cerrar pronto`,
    lostBonus: (n) => `Bono de ${n} perdido: nadie adivinó el dibujo`,
    sheepBonus: (n) => `Oveja negra: el bono de ${n} se resta`,
  },
  score: { round: "ronda", total: "total" },
  noBlackSheep: "No hay oveja negra: nadie falló más que todos los demás.",
  blackSheep: (name, n, hasBonus) =>
    `${name} es la oveja negra, por fallar más que nadie (${n}). ${hasBonus ? "Por eso su bono resta." : "Sin bono, no le cuesta nada."}`,
  placedMarker: (name, drawer) => `${name} responde al dibujo de ${drawer}`,
};
