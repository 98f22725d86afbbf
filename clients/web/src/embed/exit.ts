/** Where the ways out lead: to the platform if it sent the user and can take them back, or else within the app. */

import { t } from "../i18n";
import { isPlatformUser, mayPlay, wasSentToRoom } from "../identity";
import { brand, isFramed } from "../page";
import { HOME, LEAVE, tournamentLink } from "../route";
import { refusesToken } from "./refusals";

/** The way back to the platform, or the home page if there is none. */
export const PLATFORM_EXIT = isFramed || brand.returnUrl ? LEAVE : HOME;

export function homeLink(): string {
  return wasSentToRoom() || !mayPlay() ? PLATFORM_EXIT : HOME;
}

/** The page that leaving a room leads to. */
export function exitLink(room: { tournamentId: string; fixedSeats: boolean }): string {
  if (room.tournamentId) return tournamentLink(room.tournamentId);
  return room.fixedSeats ? PLATFORM_EXIT : homeLink();
}

/** The way out of an error page. Only the platform can help a user whose token is refused. */
export function exitAfter(failure: unknown, usual = homeLink()): string {
  return usual === HOME && isPlatformUser() && refusesToken(failure) ? PLATFORM_EXIT : usual;
}

export function exitLabel(link: string): string {
  if (link === LEAVE) return brand.ownName ? t.backTo(brand.ownName) : t.goBack;
  return link === HOME ? t.home : t.backToTournament;
}
