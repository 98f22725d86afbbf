import { type NoLimiteGuess, NoLimitePhase, type NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { useModeration } from "../../moderation/context";
import { Flag, HiddenAuthors } from "../../moderation/Flag";
import { texts as moderationTexts } from "../../moderation/texts";
import { useGame } from "../../room/context";
import { Icon } from "../../ui/Icon";
import { useRole } from "./round";
import { texts } from "./texts";
import { useWholeRows } from "./wholeRows";

/** A guess in quotes, or in brackets why it is not shown, for places that take only plain text. */
export function quoted({ text, withheld }: NoLimiteGuess, hidden: boolean): string {
  return withheld ? `(${moderationTexts.removed})` : hidden ? `(${moderationTexts.hidden})` : `“${text}”`;
}

/** Typed guesses, newest first. The TV shows as many as fit, and in the review starts with those that won a card. */
export function Guesses({ game, guesses }: { game: NoLimitePublic; guesses: NoLimiteGuess[] }) {
  const { view, isTable, authorOf } = useGame();
  const { isHidden } = useModeration();
  const { own } = useRole(game);
  const all = [...new Map(guesses.map((guess) => [guess.id, guess])).values()].sort((a, b) => b.id - a.id);
  const shown = all.filter(({ seat }) => !isHidden(authorOf(seat).id));
  const isRight = (id: number) => game.cards.some((card) => card.wonBy !== undefined && card.claimId === id);
  const isTvReview = isTable && game.phase === NoLimitePhase.REVIEW;
  if (isTvReview) shown.sort((a, b) => Number(isRight(b.id)) - Number(isRight(a.id)));
  const content = shown.map(({ id, seat, text }) => [isRight(id), authorOf(seat).name, text]).join();
  const ref = useWholeRows(isTable, content);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: This list can scroll, so the keyboard must reach it.
    <div ref={ref} class="guesses" role="log" aria-label={t.guesses} tabIndex={0}>
      {shown.map(({ id, seat, text, withheld }) => {
        const author = authorOf(seat);
        const right = isRight(id);
        const close = !right && !!own?.closeGuessIds.includes(id);
        return (
          <p key={id} class={right ? "right" : close ? "close" : ""}>
            <small>
              <bdi>{author.name}</bdi>
            </small>
            {withheld ? <i>{moderationTexts.removed}</i> : <bdi>{text}</bdi>}
            {right && <Icon name="check" />}
            {right && <span class="visually-hidden">{t.right}</span>}
            {close && <b>{texts.soClose}</b>}
            {!withheld && (
              <Flag
                subject={{ author, text, content: { case: "guess", value: { gameId: view.gameId, guessId: id } } }}
              />
            )}
          </p>
        );
      })}
      <HiddenAuthors authors={all.map(({ seat }) => authorOf(seat))} />
      {isTvReview && <i class="more">{texts.moreOnPhones}</i>}
    </div>
  );
}
