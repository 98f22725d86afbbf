import type { PictomaniaPrivate } from "@inktable/sdk";
import { texts as replayTexts } from "../../replay/texts";
import type { GameReplay } from "../definition";
import { Piles } from "./Piles";
import { texts } from "./texts";
import { wordOf } from "./words";
import "./replay.css";

export const replay: GameReplay<"pictomania"> = {
  Stage: Piles,
  wordsDrawn(game, secrets, seat) {
    const hand = game.reveal?.hands[seat] ?? (secrets[seat]?.game.value as PictomaniaPrivate | undefined)?.hand;
    return hand ? [wordOf(game, hand)] : [];
  },
  marker({ kind }, { seat, nameOf }) {
    if (kind.case === "drawingBegan") return { label: replayTexts.drawingBegins };
    if (kind.case === "revealed") return { label: replayTexts.revealed };
    if (kind.case !== "guessNoted") return undefined;
    const { pile = 0, number = 0 } = kind.value.guess ?? {};
    const placed = texts.placedMarker(nameOf(kind.value.seat), nameOf(pile));
    return { label: seat === undefined || seat === kind.value.seat ? `${placed}: ${number}` : placed };
  },
};
