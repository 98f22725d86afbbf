import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("es");
const players = (n: number) => `${n} ${n === 1 ? "persona" : "personas"} más`;
const away = (names: string[]) => `${list(names)} ${names.length > 1 ? "están ausentes" : "está ausente"}`;

export const es: typeof en = {
  inviteMore: (n) => `Para empezar, invita a ${players(n)}.`,
  hostNeedsMore: (n, host) => `Invita a ${players(n)}. Luego ${host} empieza la partida.`,
  orFewerTeams: "O elige menos equipos en los ajustes de la sala.",
  areAway: (names) => `${away(names)}.`,
  awayLeftOut: (names) => `${away(names)} y no ${names.length > 1 ? "juegan" : "juega"} esta vez.`,
  youStart: (n) => `${n} jugadores por ahora. Empieza cuando estén todos.`,
  invite: "Invitar",
  addBots: (n) => `Añadir ${n} ${n === 1 ? "bot" : "bots"}`,
  startAndWait: "Empezar y esperar",
  dealThemIn: "Empezar con los ausentes",
  unevenTeams: "Los equipos están desiguales.",
  evenAndStart: "Igualar y empezar",
  standardWords: "Usar las palabras estándar",

  willWatch: (names) => `La partida está llena, así que ${list(names)} ${names.length > 1 ? "mirarán" : "mirará"}.`,
  youWait: "La partida está llena. Miras hasta que quede un lugar libre o alguien te ceda el suyo.",
  waiting: "Esperando un lugar",
  swapSeats: "Cambiar lugares",
  whoComesIn: "¿Quién entra?",
  whoSitsOut: (name) => `¿Quién le cede su lugar a ${name}?`,
  giveMySeat: (name) => `Ceder mi lugar a ${name}`,
  gotSeat: "Tienes un lugar en la próxima partida.",
  lostSeat: "Ahora esperas un lugar.",

  lock: "Cerrar con llave",
  unlock: "Abrir la sala",
  lockHint: "Nadie nuevo puede entrar hasta que la abras.",
  isLocked: "La sala está cerrada con llave: nadie nuevo puede entrar.",
  newCode: "Cambiar el código",
  newCodeHint: "El código y el enlace anteriores dejan de funcionar. Quienes están aquí se quedan.",
  newCodeIsPublic: "Una sala pública muestra su nuevo código a todos, salvo que esté cerrada con llave.",
  codeIsNow: (code) => `Ahora el código de la sala es ${code}.`,

  freeSeat: "Liberar el lugar",
  takeOffList: "Quitar de la lista",
  freeHint: (name) => `Para quien se fue. No es una expulsión: ${name} puede volver.`,
  unlockFirst: "Abre la sala para que pueda entrar.",
  losesSeat: (name) => `${name} pierde su lugar en esta partida y puede volver para la próxima.`,
  removeForGood: "Expulsar para siempre",
  removeHint: (name) => `Una expulsión: ${name} no puede volver.`,
  asNewGuest: "Para que no vuelva como otro invitado:",

  standIn: "anfitrión por ahora",
  onlyStandingIn: (name) => `Solo sustituyes a ${name} y no puedes sacar a esa persona de la sala.`,
  youStandIn: (name) => `${name} está ausente. Diriges la sala hasta que vuelva.`,
  stoodIn: (name) => `${name} te sustituyó en tu ausencia. Vuelves a dirigir la sala.`,
  hostIsBack: (name) => `${name} volvió y dirige la sala de nuevo.`,
  youAreHost: "Ahora diriges la sala.",
  hostIsNow: (name) => `Ahora ${name} dirige la sala.`,
};
