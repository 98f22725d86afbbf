import { moves, type NoLimitePublic } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { minutes } from "../../../format";
import { useAction, useTicks } from "../../../hooks";
import { t } from "../../../i18n";
import { useModeration } from "../../../moderation/context";
import { useGame } from "../../../room/context";
import { Dialog } from "../../../ui/Dialog";
import { Form, Select } from "../../../ui/Form";
import { report } from "../../../ui/Notices";
import { quoted } from "../Guesses";
import { usePlayingTeams } from "../round";
import { texts } from "../texts";
import { useAllGuesses } from "./allGuesses";

const REASON_CHARS = 200;

interface Props {
  game: NoLimitePublic;
  onCancel: () => void;
  onRuled: () => void;
}

/** The dialog in which the host or an arbiter takes a card away, or awards it. */
export function Ruling({ game, onCancel, onRuled }: Props) {
  const { authorOf, sideLabel, play } = useGame();
  const { isHidden } = useModeration();
  const [{ slot, choice, reason }, setFields] = useState({ slot: 0, choice: "", reason: "" });
  const [busy, run] = useAction();
  const { guesses, fetchEarlier } = useAllGuesses(game);
  const teams = usePlayingTeams(game);
  useEffect(() => void fetchEarlier?.().catch(report), []);
  const holding = game.cards.filter((card) => card.wonBy !== undefined).map((card) => card.claimId);
  const options: [string, () => moves.Move][] = [];
  if (game.cards[slot]?.wonBy !== undefined) {
    options.push([texts.voidCard, () => moves.noLimite.voidCard(slot, reason)]);
  } else if (game.settings?.spoken) {
    for (const team of teams) {
      options.push([texts.awardToTeam(sideLabel(team)), () => moves.noLimite.awardToTeam(slot, team, reason)]);
    }
  } else {
    for (const guess of guesses) {
      const [{ id, atMs }, author] = [guess, authorOf(guess.seat)];
      if (atMs >= (game.settings?.fallsMs[slot] ?? 0) || holding.includes(id)) continue;
      const label = texts.awardTo(`${author.name}: ${quoted(guess, isHidden(author.id))}`);
      options.push([label, () => moves.noLimite.awardToGuess(slot, id, reason)]);
    }
  }
  const chosen = options[Number(choice)];
  return (
    <Dialog title={t.makeRuling} onClose={onCancel}>
      <Form class="stack" onSubmit={() => chosen && !busy && run(() => play(chosen[1]()).then(onRuled))}>
        <Select
          label={texts.whichCard}
          value={String(slot)}
          options={game.cards.map((card, index) => [String(index), card.word])}
          onChange={(value) => setFields({ slot: Number(value), choice: "", reason })}
        />
        {chosen ? (
          <Select
            label={t.ruling}
            value={choice || "0"}
            options={options.map(([label], index) => [String(index), label])}
            onChange={(value) => setFields({ slot, choice: value, reason })}
          />
        ) : (
          <p class="note">{texts.nothingToAward}</p>
        )}
        <label class="field">
          <span>{t.reason}</span>
          <input
            required
            maxLength={REASON_CHARS}
            value={reason}
            onInput={(event) => setFields({ slot, choice, reason: event.currentTarget.value })}
          />
        </label>
        <TimeLeft />
        <button type="submit" class="button primary" disabled={!chosen}>
          {t.confirm}
        </button>
      </Form>
    </Dialog>
  );
}

function TimeLeft() {
  const { live } = useGame();
  useTicks(500);
  return <small>{texts.reviewWaits(minutes(live.clock.timeLeftMs))}</small>;
}
