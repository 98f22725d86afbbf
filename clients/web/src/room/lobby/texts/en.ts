import { listIn } from "../../../i18n/lists";

const list = listIn("en");
const players = (n: number) => `${n} more ${n === 1 ? "player" : "players"}`;

export const en = {
  // Starting
  inviteMore: (n: number) => `To start, invite ${players(n)}.`,
  hostNeedsMore: (n: number, host: string) => `Invite ${players(n)}. Then ${host} starts the game.`,
  orFewerTeams: "Or choose fewer teams in the room’s settings.",
  areAway: (names: string[]) => `${list(names)} ${names.length > 1 ? "are" : "is"} away.`,
  awayLeftOut: (names: string[]) =>
    `${list(names)} ${names.length > 1 ? "are" : "is"} away, and will sit this one out.`,
  youStart: (n: number) => `${n} players so far. Start when everyone is here.`,
  invite: "Invite",
  addBots: (n: number) => `Add ${n} ${n === 1 ? "bot" : "bots"}`,
  startAndWait: "Start, and wait for them",
  dealThemIn: "Start with them anyway",
  unevenTeams: "The teams are uneven.",
  evenAndStart: "Even out and start",
  standardWords: "Use the standard words",

  // A full game
  willWatch: (names: string[]) => `The game is full, so ${list(names)} will watch.`,
  youWait: "The game is full. You watch until a seat is free or someone gives you theirs.",
  waiting: "Waiting for a seat",
  swapSeats: "Swap seats",
  whoComesIn: "Who comes in?",
  whoSitsOut: (name: string) => `Who gives their seat to ${name}?`,
  giveMySeat: (name: string) => `Give my seat to ${name}`,
  gotSeat: "You have a seat in the next game.",
  lostSeat: "You now wait for a seat.",

  // The lock and the code
  lock: "Lock the room",
  unlock: "Unlock the room",
  lockHint: "Nobody new can join until you unlock it.",
  isLocked: "The room is locked: nobody new can join.",
  newCode: "Change the code",
  newCodeHint: "The old code and link stop working. Everyone who is here stays.",
  newCodeIsPublic: "A public room shows its new code to everyone, unless it is locked.",
  codeIsNow: (code: string) => `The room’s code is now ${code}.`,

  // Taking someone out
  freeSeat: "Free the seat",
  takeOffList: "Take off the list",
  freeHint: (name: string) => `For someone who has gone. It is no ban: ${name} can come back.`,
  unlockFirst: "Unlock the room to let them in.",
  losesSeat: (name: string) => `${name} loses their seat in this game, and can come back for the next.`,
  removeForGood: "Remove for good",
  removeHint: (name: string) => `A ban: ${name} cannot come back.`,
  asNewGuest: "To keep them from returning as a new guest:",

  // The host's role
  standIn: "host for now",
  onlyStandingIn: (name: string) => `You only stand in for ${name}, and cannot take them out.`,
  youStandIn: (name: string) => `${name} is away. You are the host until they are back.`,
  stoodIn: (name: string) => `${name} stood in while you were away. You are the host again.`,
  hostIsBack: (name: string) => `${name} is back, and is the host again.`,
  youAreHost: "You are now the host.",
  hostIsNow: (name: string) => `${name} is now the host.`,
};
