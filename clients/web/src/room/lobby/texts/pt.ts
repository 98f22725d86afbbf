import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("pt-BR");
const players = (n: number) => `mais ${n} ${n === 1 ? "pessoa" : "pessoas"}`;
const away = (names: string[]) => `${list(names)} ${names.length > 1 ? "estão ausentes" : "está ausente"}`;

export const pt: typeof en = {
  inviteMore: (n) => `Para começar, convide ${players(n)}.`,
  hostNeedsMore: (n, host) => `Convide ${players(n)}. Depois ${host} começa o jogo.`,
  orFewerTeams: "Ou escolha menos times nos ajustes da sala.",
  areAway: (names) => `${away(names)}.`,
  awayLeftOut: (names) => `${away(names)} e ${names.length > 1 ? "ficam" : "fica"} de fora desta vez.`,
  youStart: (n) => `${n} jogadores até agora. Comece quando todos chegarem.`,
  invite: "Convidar",
  addBots: (n) => `Adicionar ${n} ${n === 1 ? "robô" : "robôs"}`,
  startAndWait: "Começar e esperar",
  dealThemIn: "Começar com os ausentes",
  unevenTeams: "Os times estão desiguais.",
  evenAndStart: "Equilibrar e começar",
  standardWords: "Usar as palavras padrão",

  willWatch: (names) => `O jogo está cheio, então ${list(names)} ${names.length > 1 ? "vão" : "vai"} assistir.`,
  youWait: "O jogo está cheio. Você assiste até vagar um lugar ou alguém ceder o seu.",
  waiting: "Esperando um lugar",
  swapSeats: "Trocar lugares",
  whoComesIn: "Quem entra?",
  whoSitsOut: (name) => `Quem cede o lugar para ${name}?`,
  giveMySeat: (name) => `Ceder meu lugar para ${name}`,
  gotSeat: "Você tem um lugar no próximo jogo.",
  lostSeat: "Agora você espera um lugar.",

  lock: "Trancar a sala",
  unlock: "Destrancar a sala",
  lockHint: "Ninguém novo entra até você destrancar.",
  isLocked: "A sala está trancada: ninguém novo entra.",
  newCode: "Trocar o código",
  newCodeHint: "O código e o link antigos param de funcionar. Quem está aqui continua.",
  newCodeIsPublic: "Uma sala pública mostra o novo código a todos, se não estiver trancada.",
  codeIsNow: (code) => `O código da sala agora é ${code}.`,

  freeSeat: "Liberar o lugar",
  takeOffList: "Tirar da lista",
  freeHint: (name) => `Para quem foi embora. Não é banimento: ${name} pode voltar.`,
  unlockFirst: "Destranque a sala para deixar entrar.",
  losesSeat: (name) => `${name} perde o lugar neste jogo e pode voltar para o próximo.`,
  removeForGood: "Remover de vez",
  removeHint: (name) => `Um banimento: ${name} não pode voltar.`,
  asNewGuest: "Para que não volte como outro convidado:",

  standIn: "anfitrião por ora",
  onlyStandingIn: (name) => `Você só substitui ${name} e não pode tirar essa pessoa da sala.`,
  youStandIn: (name) => `${name} está ausente. Você comanda a sala até a volta.`,
  stoodIn: (name) => `${name} substituiu você na sua ausência. Você comanda a sala de novo.`,
  hostIsBack: (name) => `${name} voltou e comanda a sala de novo.`,
  youAreHost: "Agora você comanda a sala.",
  hostIsNow: (name) => `Agora ${name} comanda a sala.`,
};
