import { moves, type NoLimitePublic } from "@inktable/sdk";
import { DrawingPad } from "../../canvas/DrawingPad";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { Coach } from "../../teaching/Coach";
import { Action } from "../../ui/Action";
import { SendLine } from "../../ui/Form";
import { OneLineName } from "../../ui/OneLineName";
import { Card, columnsFor } from "./Card";
import { Gallery } from "./Gallery";
import { Guesses } from "./Guesses";
import { PlayingPart } from "./Instructions";
import { useRole, useVisibleCanvases } from "./round";
import { texts } from "./texts";

const GUESS_CHARS = 80;

/** The screen of the drawing phase, while the timer runs. */
export function Playing({ game }: { game: NoLimitePublic }) {
  const { seat, canvasOf, play } = useGame();
  const { own, draws, guesses } = useRole(game);
  const visible = useVisibleCanvases();
  const spoken = !!game.settings?.spoken;
  const myCanvas = draws ? canvasOf(seat as number) : undefined;
  const typed = [...game.guesses, ...(own?.teamGuesses ?? [])];
  const hasGuessed = typed.some((guess) => guess.seat === seat);
  return (
    <>
      <PlayingPart game={game} />
      {draws && !game.mime && <Coach step="no-limite.draw">{texts.tips.draw}</Coach>}
      {guesses && !hasGuessed && <Coach step="no-limite.guess">{texts.tips.guess}</Coach>}
      <Timer game={game} canTake={draws && spoken} />
      <div class="round-easel">
        {myCanvas ? (
          <DrawingPad canvas={myCanvas} />
        ) : visible.length > 0 ? (
          <Gallery canvases={visible} />
        ) : (
          <NoDrawing game={game} />
        )}
      </div>
      {guesses && !spoken && (
        <SendLine
          label={texts.typeGuess}
          button={t.guess}
          maxLength={GUESS_CHARS}
          focus
          send={(text) => play(moves.noLimite.guess(text))}
        />
      )}
      {!spoken && <Guesses game={game} guesses={typed} />}
    </>
  );
}

/** Says why there is no drawing to see. In a room whose host could change that, it names the switch. */
function NoDrawing({ game }: { game: NoLimitePublic }) {
  const { room, seat, nameOf } = useGame();
  const { myDrawer, draws } = useRole(game);
  const performers = (myDrawer === undefined ? game.drawerSeats : [myDrawer]).map(nameOf);
  const namesSwitch = !game.mime && seat === undefined && !!room.hostPlayerId;
  return (
    <div class="card canvas-placeholder">
      <b>{game.mime ? (draws ? texts.youMime : texts.mimes(performers)) : texts.canvasesHidden}</b>
      {namesSwitch && <p>{texts.tvSwitch(texts.rules.spectatorsWatchAllPlay)}</p>}
    </div>
  );
}

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** Three cards on a rail. Each leans further as its time runs out, and then falls off. */
function Timer({ game, canTake }: { game: NoLimitePublic; canTake: boolean }) {
  const { live, table, sideName, play } = useGame();
  const { words } = useRole(game);
  useTicks(100);
  // For someone who asks for less motion, the bars and the cards move once a second, with the numbers.
  const stepMs = REDUCED_MOTION.matches ? 1000 : 1;
  const passedMs = live.clock.nowMs - game.timerStartedMs;
  return (
    <ol class="three timer" style={columnsFor(game.cards.map((card, slot) => card.word || (words[slot] ?? "")))}>
      {game.cards.map((card, slot) => {
        const fallMs = game.settings?.fallsMs[slot] ?? 1;
        const won = card.wonBy !== undefined;
        const leftMs = Math.min(fallMs, Math.max(0, Math.ceil((fallMs - passedMs) / stepMs) * stepMs));
        const standing = !won && !card.fallen;
        const lean = standing ? Math.max(0, 1 - leftMs / 5000) : 0;
        return (
          <li
            key={card.category}
            class={card.fallen ? "slot fallen" : won ? `slot won team-${table.sides[card.wonBy ?? 0]?.pawn}` : "slot"}
            style={{ "--left": standing ? leftMs / fallMs : 0, "--lean": lean }}
          >
            <Card card={card} word={words[slot]} />
            <span class="time-bar">
              {won ? (
                <OneLineName name={`✓\u00a0${sideName(card.wonBy ?? 0)}`} />
              ) : (
                <span>{standing ? `${Math.ceil(leftMs / 1000)} s` : texts.fell}</span>
              )}
            </span>
            {canTake && (
              <Action class="primary" disabled={!standing} onAction={() => play(moves.noLimite.takeCard(slot))}>
                {texts.guessed}
              </Action>
            )}
          </li>
        );
      })}
    </ol>
  );
}
