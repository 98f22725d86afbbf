import type { Live } from "@inktable/sdk";
import { gameIn } from "../../games";
import { t } from "../../i18n";
import { namesAmong } from "../../names/shown";
import { isAloneWithBots } from "./seats";
import { texts } from "./texts";

/** Says what leaving the room would do to its running game. */
export function leavingMeans({ room, view, table, players, playerId }: Live): string {
  const own = view?.seat;
  if (!table || own === undefined) return t.leaveAsk;
  // Bots leave with the last person, however many they are.
  if (room?.members.every((member) => member.bot || member.playerId === playerId)) return texts.leaveEndsBotGame;
  const lenderId = table.seats[own]?.lenderPlayerId;
  if (lenderId) return texts.leaveReturnsSeat(namesAmong(players)(players.find((player) => player.id === lenderId)));
  const isEnough = (seats: number[]) => gameIn(view)?.definition.isEnough?.(table, seats) ?? seats.length >= 2;
  const staying = table.seats.flatMap((seat, number) => (seat.removed || number === own ? [] : [number]));
  if (!isEnough(staying)) return isAloneWithBots(table, own) ? texts.leaveEndsBotGame : texts.leaveEndsGame;
  return isEnough(staying.filter((seat) => !table.seats[seat]?.away)) ? texts.leaveLosesSeat : texts.leavePausesGame;
}
