import {
  create,
  type NoLimiteEvent,
  type NoLimitePrivate,
  NoLimitePrivateSchema,
  type NoLimitePublic,
  type PrivateState,
  PrivateStateSchema,
} from "@inktable/sdk";
import { t } from "../../i18n";
import { texts as replayTexts } from "../../replay/texts";
import { useGame } from "../../room/context";
import { Standings } from "../../room/play/Standings";
import type { GameReplay, MarkerContext, Secrets } from "../definition";
import { Board } from "./Board";
import { quoted } from "./Guesses";
import { NoLimite } from "./NoLimite";
import { texts } from "./texts";
import "./replay.css";

export const replay: GameReplay<"noLimite"> = {
  Stage,
  mergeSecrets,
  wordsDrawn(game, secrets) {
    const known = (mergeSecrets(secrets).game.value as NoLimitePrivate).words;
    return game.cards.flatMap(({ word }, slot) => word || known[slot] || []);
  },
  marker(event, context) {
    const label = labelOf(event, context);
    const won = event.kind.case !== "revealed" && context.events.some(({ kind }) => kind.case === "cardWon");
    return label ? { label, won } : undefined;
  },
  typedGuess: ({ kind }) => (kind.case === "guessed" || kind.case === "teamGuessed" ? kind.value : undefined),
};

function Stage({ game }: { game: NoLimitePublic }) {
  const { table } = useGame();
  if (!table.ending) return <NoLimite game={game} />;
  return (
    <div class="final-board">
      <Standings />
      <Board game={game} />
    </div>
  );
}

/** Puts the visible secrets together, as if one seat held them all. */
function mergeSecrets(secrets: Secrets): PrivateState {
  const all = secrets.flatMap((each) => (each?.game.case === "noLimite" ? [each.game.value] : []));
  const value = create(NoLimitePrivateSchema, {
    words: all.find((each) => each.words.length > 0)?.words,
    lines: all.flatMap((each) => each.lines),
    teamGuesses: all.flatMap((each) => each.teamGuesses),
    closeGuessIds: all.flatMap((each) => each.closeGuessIds),
  });
  return create(PrivateStateSchema, { game: { case: "noLimite", value } });
}

function labelOf({ kind }: NoLimiteEvent, { game, table, seat, nameOf, isHidden }: MarkerContext<"noLimite">): string {
  switch (kind.case) {
    case "timerStarted":
      return replayTexts.drawingBegins;
    case "revealed":
      return replayTexts.revealed;
    case "guessed":
    case "teamGuessed": {
      const sameTeam = seat === undefined || table.seats[seat]?.side === table.seats[kind.value.seat]?.side;
      const text = quoted(kind.value, isHidden(table.seats[kind.value.seat]?.playerId ?? ""));
      return kind.case === "guessed" || sameTeam ? `${nameOf(kind.value.seat)}: ${text}` : "";
    }
    case "cardWon":
      return game.settings?.spoken ? texts.tookMarker(nameOf(kind.value.seat), kind.value.word) : "";
    case "timerStopped":
      return texts.ended.stopped;
    case "challenged":
      return texts.challengedMarker(nameOf(kind.value.seat));
    case "ruled":
      return isHidden(kind.value.authorPlayerId) ? t.ruling : `${t.ruling}: ${kind.value.reason}`;
    default:
      return "";
  }
}
