import { type Canvas, mayWatch, moves, type NoLimitePublic } from "@inktable/sdk";
import { DrawingPad } from "../../canvas/DrawingPad";
import { Picture } from "../../canvas/Picture";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { DrawingFlag } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Action } from "../../ui/Action";
import { SendLine } from "../../ui/Form";
import { Card, useRole } from "./Card";
import { Guesses } from "./Guesses";
import { texts } from "./texts";

const GUESS_CHARS = 80;

/** The screen of the drawing phase, while the timer runs. */
export function Playing({ game }: { game: NoLimitePublic }) {
  const { table, seat, nameOf, canvasOf, play } = useGame();
  const { myDrawer, draws, guesses } = useRole(game);
  const spoken = !!game.settings?.spoken;
  const own = draws ? canvasOf(seat as number) : undefined;
  const visible = table.canvases.filter((canvas) => mayWatch(table, canvas, seat));
  const performers = (myDrawer === undefined ? game.drawerSeats : [myDrawer]).map(nameOf);
  return (
    <>
      <Timer game={game} canTake={draws && spoken} />
      {own && <DrawingPad canvas={own} />}
      {!own && visible.length > 0 && <Gallery canvases={visible} />}
      {!own && visible.length === 0 && (
        <p class="card canvas-placeholder">
          {game.mime ? (draws ? texts.youMime : texts.mimes(performers)) : texts.canvasesHidden}
        </p>
      )}
      {guesses && !spoken && (
        <SendLine
          label={texts.typeGuess}
          button={t.guess}
          maxLength={GUESS_CHARS}
          focus
          send={(text) => play(moves.noLimite.guess(text))}
        />
      )}
      {guesses && spoken && <p class="pill">{texts.sayGuesses}</p>}
      {!guesses && !draws && seat !== undefined && <p class="pill">{texts.otherTeamGuesses}</p>}
      {!spoken && <Guesses game={game} />}
    </>
  );
}

export function Gallery({ canvases }: { canvases: Canvas[] }) {
  const { table, nameOf } = useGame();
  return (
    <div class={canvases.length > 1 ? "gallery several" : "gallery"}>
      {canvases.map((canvas) => (
        <figure
          key={canvas.id}
          class={`frame flagged team-${table.sides[table.seats[canvas.penSeat]?.side ?? 0]?.pawn}`}
        >
          <Picture canvas={canvas} />
          <DrawingFlag canvas={canvas} />
          <figcaption>
            <bdi>{nameOf(canvas.penSeat)}</bdi>
          </figcaption>
        </figure>
      ))}
    </div>
  );
}

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** Three cards on a rail. Each leans further as its time runs out, and then falls off. */
function Timer({ game, canTake }: { game: NoLimitePublic; canTake: boolean }) {
  const { live, play } = useGame();
  const { words } = useRole(game);
  useTicks(100);
  // For someone who asks for less motion, the bars and the cards move once a second, with the numbers.
  const stepMs = REDUCED_MOTION.matches ? 1000 : 1;
  const passedMs = live.clock.nowMs - game.timerStartedMs;
  return (
    <ol class="three timer">
      {game.cards.map((card, slot) => {
        const fallMs = game.settings?.fallsMs[slot] ?? 1;
        const won = card.wonBy !== undefined;
        const leftMs = Math.min(fallMs, Math.max(0, Math.ceil((fallMs - passedMs) / stepMs) * stepMs));
        const standing = !won && !card.fallen;
        const lean = standing ? Math.max(0, 1 - leftMs / 5000) : 0;
        return (
          <li
            key={card.category}
            class={card.fallen ? "slot fallen" : won ? "slot won" : "slot"}
            style={{ "--left": standing ? leftMs / fallMs : 0, "--lean": lean }}
          >
            <Card card={card} word={words[slot]} />
            <span class="time-bar">
              <span>{standing ? `${Math.ceil(leftMs / 1000)} s` : won ? texts.won : texts.fell}</span>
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
