import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("pt-BR");

export const pt: typeof en = {
  pitch: "Todo mundo desenha e adivinha ao mesmo tempo. Corra, mas não seja a ovelha negra.",
  playerRange: "3 a 6 jogadores",
  howTo: [
    "Leia as seis listas. Você recebe, em segredo, uma dessas palavras.",
    "Desenhe-a enquanto os outros desenham as deles.",
    "Toque em outro desenho para dar seu palpite. É um por desenho, e cada carta numerada só vale uma vez.",
    "Quem acerta leva as fichas de quem desenhou, da maior para a menor. As que sobrarem com você contam contra.",
    "Termine cedo para pegar uma ficha de bônus. Ela só vale se alguém acertar sua palavra, e conta contra se você for quem mais errou.",
    "Vence quem tiver mais pontos depois de cinco rodadas.",
  ],
  pasteHint: "Cole 30 listas ou mais: sete palavras parecidas por linha.",

  difficulty: "Dificuldade",
  difficulties: ["Fácil", "Crescente", "Difícil"],
  drawingTime: "Tempo de desenho",
  now: {
    study: "Você vai desenhar uma destas palavras. Leia e toque em Pronto.",
    studied: "Continue lendo. Sua palavra chega quando todos estiverem prontos.",
    watchStudy: "Leiam as listas: cada um vai desenhar uma destas palavras.",
    draw: "Desenhe sua palavra e toque nos outros desenhos para adivinhar.",
    finish: "Palpites dados! Se o desenho está claro, encerre e pegue um bônus.",
    finished: "Você encerrou sua rodada. Espere os outros.",
    watchDraw: "Cada um desenha uma palavra e adivinha os outros desenhos.",
    pick: "Toque na palavra que este desenho mostra.",
    place: "Certeza? Não dá para mudar o palpite.",
    reveal: "Veja quem acertou.",
    tally: "Confira os pontos e toque em Pronto para a próxima rodada.",
    watchTally: "A próxima rodada começa quando todos estiverem prontos.",
    lastTally: "Essa foi a última rodada. Vence o maior total.",
  },
  tips: {
    study:
      "Cada um recebe uma palavra secreta de uma lista diferente. Todos desenham juntos e adivinham as palavras dos outros.",
    draw: (word) =>
      `Desenhe “${word}” na folha branca, sem letras nem números. Você perde pontos se os outros não acertarem.`,
    guess:
      "Abaixo estão os desenhos dos outros. Toque em um e escolha a palavra. É uma chance por desenho, e quem acerta antes ganha mais.",
    finish:
      "Já desenhou e adivinhou? “Encerrar minha rodada” pega o maior bônus que resta. O último bônus encerra a rodada de todos.",
    reveal: "Cada acerto leva uma ficha de quem desenhou, a maior primeiro. As que sobram contam contra quem desenhou.",
    tally: "O bônus só vale se alguém acertou seu desenho. Se você for quem mais errou, ele conta contra.",
  },
  yourWord: "Sua palavra",
  ownList: "Sua lista. Ninguém mais desenha dela.",
  cardCount: (n) => `${n} ${n === 1 ? "palpite" : "palpites"}`,
  bonus: "Bônus",
  bonusLeft: "Bônus restantes",
  yourBonus: "Seu bônus",
  finish: "Encerrar minha rodada",
  finishTitle: "Encerrar sua rodada?",
  unguessed: (names) => `Falta seu palpite para ${list(names)}.`,
  finishWarning: (n) => `Você pega um bônus de ${n}, mas não pode mais desenhar nem adivinhar nesta rodada.`,
  keepPlaying: "Continuar jogando",
  finishAnyway: "Encerrar assim mesmo",
  placeCard: (n) => `Pôr a carta ${n}`,
  usedNumbers: "Cada número só vale uma vez.",
  youPlaced: (n) => `Você pôs a carta ${n} aqui.`,
  ended: {
    lastToken: (name) => `${name} pegou o último bônus, o que encerra a rodada.`,
    allFinished: "Todos os presentes encerraram a rodada.",
    time: "O tempo acabou.",
    unknown: "A rodada acabou.",
  },
  whatIsIt: "A palavra era…",
  previous: "Anterior",
  toScores: "Placar",
  whoWon: "Ver quem venceu",
  drawnBy: (name) => `De ${name}`,
  noGuesses: "Ninguém deu palpite.",
  roundScores: "Nesta rodada",
  why: {
    received: (n) => (n === 0 ? "Nenhum palpite certo" : `Acertou ${n} ${n === 1 ? "desenho" : "desenhos"}`),
    kept: (missed, right) =>
      right === 0
        ? "Ninguém acertou o desenho"
        : missed === 0
          ? "Todos acertaram o desenho"
          : `Desenho não adivinhado por ${missed} ${missed === 1 ? "pessoa" : "pessoas"}`,
    noBonus: "Não pegou bônus",
    bonus: (n) => `Bônus de ${n} por encerrar cedo`,
    lostBonus: (n) => `Bônus de ${n} perdido: ninguém acertou o desenho`,
    sheepBonus: (n) => `Ovelha negra: o bônus de ${n} é descontado`,
  },
  score: { round: "rodada", total: "total" },
  noBlackSheep: "Sem ovelha negra: ninguém errou mais que todos os outros.",
  blackSheep: (name, n, hasBonus) =>
    `${name} é a ovelha negra, por ter errado mais (${n}). ${hasBonus ? "Com isso, o bônus vira pontos negativos." : "Sem bônus, isso não custa nada."}`,
  placedMarker: (name, drawer) => `${name} dá um palpite no desenho de ${drawer}`,
};
