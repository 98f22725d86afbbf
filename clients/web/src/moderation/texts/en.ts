import type { ReasonName } from "@inktable/sdk";

export const en = {
  report: {
    drawing: "Report this drawing",
    message: "Report this message",
    guess: "Report this guess",
    name: "Report this name",
  },
  reportOrHide: (name: string) => `Report or hide ${name}`,
  offensive: "Offensive",
  cheating: "Cheating",
  spam: "Spam",
  reportHint: "It goes to the moderators. This player is not told.",
  thanks: "Thank you. Report sent.",
  refusals: {
    RATE_LIMITED: "Not sent: there have been too many reports. Try again later.",
    CONTENT_NOT_FOUND: "Not sent: there is nothing there to report, or it is already gone.",
  } as Partial<Record<ReasonName, string>>,
  hidePlayer: "Hide this player",
  showPlayer: "Show this player again",
  hideHint: "Their chat, drawings and typed guesses, only in this browser. Nobody is told.",
  hidden: "hidden",
  hiddenAuthor: (name: string) => `Hidden: ${name}`,
  hiddenDrawing: "Hidden by you. Tap the eye to show.",
  show: (name: string) => `Show ${name} again`,
  removed: "Removed by a moderator",
  ownDrawingRemoved: "A moderator removed your drawing. You cannot draw on this canvas any more.",
};
