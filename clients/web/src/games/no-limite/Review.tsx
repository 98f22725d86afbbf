import { moves, type NoLimiteGuess, type NoLimitePublic } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { useAction } from "../../hooks";
import { t } from "../../i18n";
import { useModeration } from "../../moderation/context";
import { useGame } from "../../room/context";
import { Ready } from "../../room/play/Ready";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { Form, Select } from "../../ui/Form";
import { report } from "../../ui/Notices";
import { Card } from "./Card";
import { Guesses, quoted } from "./Guesses";
import { Gallery } from "./Playing";
import { texts } from "./texts";

const REASON_CHARS = 200;

export function Review({ game }: { game: NoLimitePublic }) {
  const { room, table, seat, isHost, nameOf, sideName, play } = useGame();
  const { isHidden } = useModeration();
  const [ruling, setRuling] = useState(false);
  const canChallenge = seat !== undefined && game.challengerSeat === undefined;
  const challenged = room.tournamentId ? texts.challengedToArbiter : texts.challenged;
  const challenge = () => play(moves.noLimite.challenge());
  const openRuling = async () => {
    setRuling(true);
    // An unchallenged review is over in a few seconds, which is too short to write a reason.
    if (canChallenge) await challenge();
  };
  const gains = table.sides.flatMap((_, team) => {
    const points = game.cards.reduce((sum, card) => sum + (card.wonBy === team ? card.points : 0), 0);
    return points > 0 ? [`${sideName(team)} +${points}`] : [];
  });
  return (
    <>
      <section class="card stack">
        <h2>{gains.length > 0 ? gains.join(" · ") : texts.nobodyScored}</h2>
        <div class="three">
          {game.cards.map((card) => (
            <div key={card.category} class="stack ordered">
              <Card card={card} />
              <small>{card.wonBy === undefined ? texts.fell : texts.wonBy(t.team(sideName(card.wonBy)))}</small>
            </div>
          ))}
        </div>
        <div class="stack" role="status">
          {game.challengerSeat !== undefined && <p class="note">{challenged(nameOf(game.challengerSeat))}</p>}
          {game.rulings.map(({ slot, team, reason, authorPlayerId }, index) => (
            <p key={index} class="note">
              <b>
                {team === undefined
                  ? texts.voided(game.cards[slot]?.word ?? "")
                  : texts.awarded(game.cards[slot]?.word ?? "", t.team(sideName(team)))}
              </b>{" "}
              {!isHidden(authorPlayerId) && <bdi>{reason}</bdi>}
            </p>
          ))}
        </div>
        <div class="row centred">
          <Ready readySeats={game.readySeats} move={moves.noLimite.ready()} />
          {isHost ? (
            <Action onAction={openRuling}>{t.makeRuling}</Action>
          ) : (
            canChallenge && <Action onAction={challenge}>{texts.challenge}</Action>
          )}
        </div>
      </section>
      {table.canvases.length > 0 && <Gallery canvases={table.canvases} />}
      <Guesses game={game} />
      {ruling && <Ruling game={game} onClose={() => setRuling(false)} />}
    </>
  );
}

/** All of the round's guesses, since a ruling may name any. A view holds the latest 64, so more may be fetched. */
function useAllGuesses(game: NoLimitePublic): NoLimiteGuess[] {
  const { client, view } = useGame();
  const [fetched, setFetched] = useState<NoLimiteGuess[]>([]);
  useEffect(() => {
    if (game.guesses.length < 64) return;
    client.events(view.gameId).then((events) => {
      let found: NoLimiteGuess[] = [];
      for (const { kind } of events) {
        const event = kind.case === "noLimite" ? kind.value.kind : undefined;
        if (event?.case === "timerStarted") found = [];
        if (event?.case === "guessed") found.push(event.value);
        if (event?.case === "revealed") found.push(...event.value.guesses);
      }
      setFetched(found);
    }, report);
  }, []);
  return [...new Map([...fetched, ...game.guesses].map((guess) => [guess.id, guess])).values()];
}

function Ruling({ game, onClose }: { game: NoLimitePublic; onClose: () => void }) {
  const { table, authorOf, sideName, play } = useGame();
  const { isHidden } = useModeration();
  const [{ slot, choice, reason }, setFields] = useState({ slot: 0, choice: "", reason: "" });
  const [busy, run] = useAction();
  const guesses = useAllGuesses(game);
  const holding = game.cards.filter((card) => card.wonBy !== undefined).map((card) => card.claimId);
  const options: [string, () => moves.Move][] = [];
  if (game.cards[slot]?.wonBy !== undefined) {
    options.push([texts.voidCard, () => moves.noLimite.voidCard(slot, reason)]);
  } else if (game.settings?.spoken) {
    for (const team of game.drawerSeats.map((drawer) => table.seats[drawer]?.side ?? 0)) {
      options.push([texts.awardToTeam(t.team(sideName(team))), () => moves.noLimite.awardToTeam(slot, team, reason)]);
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
    <Dialog title={t.makeRuling} onClose={onClose}>
      <Form class="stack" onSubmit={() => chosen && !busy && run(() => play(chosen[1]()).then(onClose))}>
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
        <button type="submit" class="button primary" disabled={!chosen}>
          {t.confirm}
        </button>
      </Form>
    </Dialog>
  );
}
