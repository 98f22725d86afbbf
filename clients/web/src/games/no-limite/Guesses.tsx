import type { NoLimiteGuess, NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { useModeration } from "../../moderation/context";
import { Flag, HiddenAuthors } from "../../moderation/Flag";
import { texts as moderationTexts } from "../../moderation/texts";
import { useGame } from "../../room/context";
import { Icon } from "../../ui/Icon";
import { useRole } from "./Card";
import { texts } from "./texts";

const MAX_SHOWN = 16;

/** A guess in quotes, or in brackets why it is not shown, for places that take only plain text. */
export function quoted({ text, withheld }: NoLimiteGuess, hidden: boolean): string {
  return withheld ? `(${moderationTexts.removed})` : hidden ? `(${moderationTexts.hidden})` : `“${text}”`;
}

/** The latest typed guesses that you may see, newest first. */
export function Guesses({ game }: { game: NoLimitePublic }) {
  const { view, authorOf } = useGame();
  const { isHidden } = useModeration();
  const { own } = useRole(game);
  const byId = new Map([...game.guesses, ...(own?.teamGuesses ?? [])].map((guess) => [guess.id, guess]));
  const all = [...byId.values()].sort((a, b) => b.id - a.id);
  const latest = all.filter(({ seat }) => !isHidden(authorOf(seat).id)).slice(0, MAX_SHOWN);
  return (
    <div class="guesses" role="log" aria-label={t.guesses}>
      {latest.map(({ id, seat, text, withheld }) => {
        const author = authorOf(seat);
        const right = game.cards.some((card) => card.wonBy !== undefined && card.claimId === id);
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
    </div>
  );
}
