import type { PictomaniaHand, PictomaniaPublic } from "@inktable/sdk";
import { useFit } from "../../ui/Fit";
import { Icon } from "../../ui/Icon";
import { Shape } from "../../ui/Symbols";
import { texts } from "./texts";
import { listsOf } from "./words";

export interface Pick {
  symbol: number;
  number: number;
}

interface Props {
  game: PictomaniaPublic;
  hand?: PictomaniaHand | undefined;
  /** If this is set, the words are buttons that pick a guess. */
  choice?: { picked: Pick | undefined; usedNumbers: number[]; pick: (pick: Pick) => void };
}

/** The round's six lists. No two players are dealt the same list, so your own offers no choice. */
export function Lists({ game, hand, choice }: Props) {
  const lists = listsOf(game);
  return (
    <div ref={useFit(String(lists))} class="lists">
      {lists.map((words, symbol) => (
        <section key={symbol} class={`list hue-${symbol}`}>
          <h3>
            <Shape symbol={symbol} />
          </h3>
          {choice && hand?.symbol === symbol ? (
            <p class="muted">{texts.ownList}</p>
          ) : (
            <ol>
              {words.map((word, index) => {
                const number = index + 1;
                const mine = hand?.symbol === symbol && hand.number === number;
                const line = (
                  <>
                    <b>{number}</b> <span>{word}</span>
                    {mine && <Icon name="pencil" />}
                    {mine && <span class="visually-hidden">{texts.yourWord}</span>}
                  </>
                );
                return (
                  <li key={number} class={mine ? "mine" : ""}>
                    {choice ? (
                      <button
                        type="button"
                        class="line"
                        disabled={choice.usedNumbers.includes(number)}
                        aria-pressed={choice.picked?.symbol === symbol && choice.picked.number === number}
                        onClick={() => choice.pick({ symbol, number })}
                      >
                        {line}
                      </button>
                    ) : (
                      <span class="line">{line}</span>
                    )}
                  </li>
                );
              })}
            </ol>
          )}
        </section>
      ))}
    </div>
  );
}
