import { listIn } from "../../../i18n/lists";
import type { en } from "./en";

const list = listIn("it");
const players = (n: number) => (n === 1 ? "un’altra persona" : `altre ${n} persone`);
const away = (names: string[]) => `${list(names)} ${names.length > 1 ? "sono assenti" : "è assente"}`;

export const it: typeof en = {
  inviteMore: (n) => `Per iniziare, invita ${players(n)}.`,
  hostNeedsMore: (n, host) => `Invita ${players(n)}. Poi ${host} avvia la partita.`,
  orFewerTeams: "Oppure scegli meno squadre nelle impostazioni della stanza.",
  areAway: (names) => `${away(names)}.`,
  awayLeftOut: (names) => `${away(names)} e ${names.length > 1 ? "saltano" : "salta"} questa partita.`,
  youStart: (n) => `${n} giocatori finora. Avvia quando ci sono tutti.`,
  invite: "Invita",
  addBots: (n) => `Aggiungi ${n} bot`,
  startAndWait: "Inizia e aspetta",
  dealThemIn: "Inizia anche con gli assenti",
  unevenTeams: "Le squadre sono sbilanciate.",
  evenAndStart: "Bilancia e inizia",
  standardWords: "Usa le parole standard",

  willWatch: (names) => `La partita è al completo: ${list(names)} ${names.length > 1 ? "guarderanno" : "guarderà"}.`,
  youWait: "La partita è al completo. Guardi finché si libera un posto o qualcuno ti cede il suo.",
  waiting: "In attesa di un posto",
  swapSeats: "Scambia i posti",
  whoComesIn: "Chi entra?",
  whoSitsOut: (name) => `Chi cede il posto a ${name}?`,
  giveMySeat: (name) => `Cedi il mio posto a ${name}`,
  gotSeat: "Hai un posto nella prossima partita.",
  lostSeat: "Ora sei in attesa di un posto.",

  lock: "Chiudi a chiave",
  unlock: "Riapri la stanza",
  lockHint: "Nessun altro può entrare finché non la riapri.",
  isLocked: "La stanza è chiusa a chiave: nessun altro può entrare.",
  newCode: "Cambia il codice",
  newCodeHint: "Il vecchio codice e il vecchio link smettono di funzionare. Chi è già qui resta.",
  newCodeIsPublic: "Una stanza pubblica mostra il nuovo codice a tutti, se non è chiusa a chiave.",
  codeIsNow: (code) => `Ora il codice della stanza è ${code}.`,

  freeSeat: "Libera il posto",
  takeOffList: "Togli dall’elenco",
  freeHint: (name) => `Per chi se n’è andato. Non è un’espulsione: ${name} può tornare.`,
  unlockFirst: "Riapri la stanza per permetterlo.",
  losesSeat: (name) => `${name} perde il posto in questa partita e può tornare per la prossima.`,
  removeForGood: "Rimuovi per sempre",
  removeHint: (name) => `Un’espulsione: ${name} non può tornare.`,
  asNewGuest: "Per evitare che torni come nuovo ospite:",

  standIn: "host per ora",
  onlyStandingIn: (name) => `Sostituisci soltanto ${name} e non puoi togliere questa persona dalla stanza.`,
  youStandIn: (name) => `${name} è assente. Sei l’host fino al suo ritorno.`,
  stoodIn: (name) => `${name} ha fatto da host in tua assenza. Ora lo sei di nuovo tu.`,
  hostIsBack: (name) => `${name} è di nuovo qui e torna a fare l’host.`,
  youAreHost: "Ora l’host sei tu.",
  hostIsNow: (name) => `Ora l’host è ${name}.`,
};
