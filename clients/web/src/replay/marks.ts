import { type Event, type Frame, type Replay, tableOf } from "@inktable/sdk";
import { shownName, t } from "../i18n";
import { texts } from "./texts";

/** A moment worth jumping to. */
export interface Mark {
  ms: number;
  round: number;
  label: string;
  /** A guess that won a card. */
  won: boolean;
}

/** With a seat, they tell no more than it was told. */
export function marksOf(replay: Replay, seat: number | undefined): Mark[] {
  const nameOf = (number: number) => shownName(replay.players[number]);
  return replay.frames.flatMap((frame) => {
    const won = frame.events.some(({ kind }) => kind.value?.kind.case === "cardWon");
    let round = tableOf(frame).round;
    // What comes before a round's start, in the same version, belongs to the round before.
    if (frame.events.some(({ kind }) => kind.value?.kind.case === "roundStarted")) round--;
    return frame.events.flatMap((event) => {
      const kind = event.kind.value?.kind.case;
      if (kind === "roundStarted") round++;
      const label = labelOf(event, frame, seat, nameOf);
      return label ? [{ ms: replay.timeOf(frame), round, label, won: won && kind !== "revealed" }] : [];
    });
  });
}

function labelOf(event: Event, frame: Frame, seat: number | undefined, nameOf: (seat: number) => string): string {
  const [inner, game, { seats }] = [event.kind.value?.kind, frame.view?.public?.game, tableOf(frame)];
  switch (inner?.case) {
    case "roundStarted":
      return texts.roundBegins;
    case "drawingBegan":
    case "timerStarted":
      return texts.drawingBegins;
    case "revealed":
      return texts.revealed;
    case "ended":
      return texts.ended;
    case "guessNoted": {
      const { pile = 0, number = 0 } = inner.value.guess ?? {};
      const known = seat === undefined || seat === inner.value.seat;
      return texts.placed(nameOf(inner.value.seat), nameOf(pile)) + (known ? `: ${number}` : "");
    }
    case "guessed":
    case "teamGuessed": {
      const told =
        inner.case === "guessed" || seat === undefined || seats[seat]?.side === seats[inner.value.seat]?.side;
      return told ? `${nameOf(inner.value.seat)}: “${inner.value.text}”` : "";
    }
    case "cardWon":
      return game?.case === "noLimite" && game.value.settings?.spoken
        ? texts.took(nameOf(inner.value.seat), inner.value.word)
        : "";
    case "challenged":
      return texts.challenged(nameOf(inner.value.seat));
    case "ruled":
      return `${t.ruling}: ${inner.value.reason}`;
    default:
      return "";
  }
}
