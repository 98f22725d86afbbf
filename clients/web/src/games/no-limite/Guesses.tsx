import type { NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { Icon } from "../../ui/Icon";
import { useRole } from "./Card";
import { texts } from "./texts";

const MAX_SHOWN = 16;

/** The latest typed guesses that you may see, newest first. */
export function Guesses({ game }: { game: NoLimitePublic }) {
  const { nameOf } = useGame();
  const { own } = useRole(game);
  const byId = new Map([...game.guesses, ...(own?.teamGuesses ?? [])].map((guess) => [guess.id, guess]));
  const latest = [...byId.values()].sort((a, b) => b.id - a.id).slice(0, MAX_SHOWN);
  return (
    <div class="guesses" role="log" aria-label={t.guesses}>
      {latest.map(({ id, seat, text }) => {
        const right = game.cards.some((card) => card.wonBy !== undefined && card.claimId === id);
        const close = !right && !!own?.closeGuessIds.includes(id);
        return (
          <p key={id} class={right ? "right" : close ? "close" : ""}>
            <small>
              <bdi>{nameOf(seat)}</bdi>
            </small>
            <bdi>{text}</bdi>
            {right && <Icon name="check" />}
            {right && <span class="visually-hidden">{t.right}</span>}
            {close && <b>{texts.soClose}</b>}
          </p>
        );
      })}
    </div>
  );
}
