import { moves, type NoLimiteCard, type NoLimitePublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../../../i18n";
import { useModeration } from "../../../moderation/context";
import { useGame } from "../../../room/context";
import { Ready } from "../../../room/play/Ready";
import { Coach } from "../../../teaching/Coach";
import { Instruction } from "../../../teaching/Instruction";
import { Action } from "../../../ui/Action";
import { report } from "../../../ui/Notices";
import { Card, columnsFor } from "../Card";
import { Gallery } from "../Gallery";
import { Guesses } from "../Guesses";
import { useIsRuleset1, useTeamName } from "../round";
import { texts } from "../texts";
import { useAllGuesses } from "./allGuesses";
import { Gains } from "./Gains";
import { Ruling } from "./Ruling";

export function Review({ game }: { game: NoLimitePublic }) {
  const { table } = useGame();
  const teamName = useTeamName();
  const isRuleset1 = useIsRuleset1();
  const { guesses, fetchEarlier } = useAllGuesses(game);
  const fateOf = (card: NoLimiteCard, slot: number) => {
    const wasRuled = game.rulings.some((ruling) => ruling.slot === slot);
    if (card.wonBy === undefined) return wasRuled ? texts.takenAway : texts.fell;
    return (wasRuled ? texts.awardedTo : texts.wonBy)(teamName(card.wonBy));
  };
  return (
    <>
      <Coach step="no-limite.review">{texts.tips.review}</Coach>
      <section class="card round-summary">
        <div class="stack">
          <h2>{whyItEnded(game, isRuleset1)}</h2>
          <div class="three revealed" style={columnsFor(game.cards.map((card) => card.word))}>
            {game.cards.map((card, slot) => (
              <div key={card.category} class={card.fallen ? "fate lost" : "fate"} style={{ "--slot": slot }}>
                <Card card={card} />
                <small>{fateOf(card, slot)}</small>
              </div>
            ))}
          </div>
        </div>
        <div class="stack">
          <Gains game={game} />
        </div>
        <div class="stack">
          <Disputes game={game} />
          <Controls game={game} />
        </div>
      </section>
      {table.canvases.length > 0 && (
        <div class="round-easel">
          <Gallery canvases={table.canvases} />
        </div>
      )}
      {guesses.length > 0 && (
        <div class="all-guesses">
          <Guesses game={game} guesses={guesses} />
          {fetchEarlier && <Action onAction={fetchEarlier}>{texts.earlierGuesses}</Action>}
        </div>
      )}
    </>
  );
}

/** The cards show how the timer ended only until a ruling changes them. Ruleset 1 does not say if it stopped early. */
function whyItEnded({ cards, rulings, timerStopped }: NoLimitePublic, isRuleset1: boolean): string {
  if (timerStopped) return texts.ended.stopped;
  if (rulings.length === 0 && cards.every((card) => !card.fallen)) return texts.ended.allWon;
  if (rulings.length === 0 && cards.every((card) => card.fallen) && !isRuleset1) return texts.ended.allFell;
  return texts.ended.noneLeft;
}

function Disputes({ game }: { game: NoLimitePublic }) {
  const { room, table, nameOf } = useGame();
  const { isHidden } = useModeration();
  const teamName = useTeamName();
  const judged = table.hostPlayerId ? texts.challenged : texts.challengedMarker;
  const challenged = room.tournamentId ? texts.challengedToArbiter : judged;
  const hostWrites = game.holdingPlayerIds.includes(table.hostPlayerId);
  return (
    <div class="stack" role="status">
      {game.challengerSeat !== undefined && <p class="note">{challenged(nameOf(game.challengerSeat))}</p>}
      {game.rulings.map(({ slot, team, reason, authorPlayerId }, index) => {
        const word = game.cards[slot]?.word ?? "";
        return (
          <p key={index} class="note">
            <b>{team === undefined ? texts.voided(word) : texts.awarded(word, teamName(team))}</b>{" "}
            {!isHidden(authorPlayerId) && <bdi>{reason}</bdi>}
          </p>
        );
      })}
      {game.holdingPlayerIds.length > 0 && <p class="note">{hostWrites ? texts.hostWrites : texts.arbiterWrites}</p>}
    </div>
  );
}

function Controls({ game }: { game: NoLimitePublic }) {
  const { live, room, table, seat, isHost, play } = useGame();
  const isRuleset1 = useIsRuleset1();
  const holds = game.holdingPlayerIds.includes(live.playerId);
  // After a reload the dialog opens again, as the others are still waiting for it.
  const [isWriting, setWriting] = useState(holds);
  const hasJudge = !!(table.hostPlayerId || room.tournamentId);
  const canChallenge = hasJudge && seat !== undefined && game.challengerSeat === undefined;
  const challenge = () => play(moves.noLimite.challenge());
  const open = async () => {
    // In ruleset 1, only a challenge makes the time to write a reason.
    if (isRuleset1 ? canChallenge : !holds) await (isRuleset1 ? challenge() : play(moves.noLimite.hold()));
    setWriting(true);
  };
  const cancel = () => {
    setWriting(false);
    if (holds) play(moves.noLimite.release()).catch(report);
  };
  const isAwaited = seat !== undefined && !game.readySeats.includes(seat);
  const allReady = table.seats.every((each, number) => each.away || each.removed || game.readySeats.includes(number));
  const instruction = () => {
    if (isHost) return isAwaited ? texts.readyOrRule(t.ready) : texts.mayRule;
    if (!isAwaited) return texts.pawnsMoveNext;
    return canChallenge ? texts.readyOrChallenge(t.ready, texts.challenge) : texts.tapReady(t.ready);
  };
  return (
    <div class="stack review-controls">
      <Instruction>{instruction()}</Instruction>
      <div class="row centred">
        {!allReady && <Ready readySeats={game.readySeats} move={moves.noLimite.ready()} />}
        {isHost && <Action onAction={open}>{t.makeRuling}</Action>}
        {!isHost && canChallenge && <Action onAction={challenge}>{texts.challenge}</Action>}
      </div>
      {isWriting && isHost && <Ruling game={game} onCancel={cancel} onRuled={() => setWriting(false)} />}
    </div>
  );
}
