import type { NoLimiteCard, NoLimitePublic } from "@inktable/sdk";
import { signed } from "../../../format";
import { t } from "../../../i18n";
import { useGame } from "../../../room/context";
import { PawnFigure } from "../../../ui/Symbols";
import { usePlayingTeams, useTeamName } from "../round";
import { texts } from "../texts";

function pointsOf(cards: NoLimiteCard[], team: number | undefined): number {
  return cards.reduce((sum, card) => sum + (card.wonBy === team ? card.points : 0), 0);
}

/** What the round is worth to each team as the cards stand, and why. The server scores it when the review ends. */
export function Gains({ game }: { game: NoLimitePublic }) {
  const { table, seat = -1 } = useGame();
  const teamName = useTeamName();
  const last = game.settings?.lastSpace ?? 0;
  const playing = usePlayingTeams(game);
  const scoring = playing.filter((team) => pointsOf(game.cards, team) > 0);
  // More than two teams would fill the screen with those that gain nothing.
  const listed = playing.length > 2 ? scoring : playing;
  return (
    <>
      <ul class="people gains">
        {listed.map((team) => {
          const { pawn = 0, score: from = 0 } = table.sides[team] ?? {};
          const cards = game.cards.filter((card) => card.wonBy === team);
          const reach = from + pointsOf(cards, team);
          const sum = cards.map((card) => `${card.word}\u00a0${card.points}`).join(" + ");
          const move = reach > last ? texts.stopsAt(last) : texts.movesTo(from, reach);
          return (
            <li key={team}>
              <PawnFigure pawn={pawn} />
              <span class="grow">
                <b>{teamName(team)}</b>
                {table.seats[seat]?.side === team && <span class="tag">{t.you}</span>}
                <small>{cards.length > 0 ? `${sum}: ${move}` : texts.staysOn(from)}</small>
              </span>
              <b class="score">{signed(Math.min(reach, last) - from)}</b>
            </li>
          );
        })}
      </ul>
      {game.allPlay && <AllPlayWinner game={game} />}
    </>
  );
}

function AllPlayWinner({ game }: { game: NoLimitePublic }) {
  const { table } = useGame();
  const teamName = useTeamName();
  const won = game.cards.filter((card) => card.wonBy !== undefined);
  const most = Math.max(...won.map((card) => pointsOf(won, card.wonBy)));
  const leaders = won
    .filter((card) => pointsOf(won, card.wonBy) === most)
    .sort((a, b) => (a.wonAtMs ?? 0) - (b.wonAtMs ?? 0) || a.claimId - b.claimId)
    .map((card) => card.wonBy);
  const [winner] = leaders;
  if (winner === undefined) return <p class="note">{texts.nobodyWinsAllPlay}</p>;
  const why = new Set(leaders).size > 1 ? texts.winsAllPlayFirst : texts.winsAllPlay;
  const winsGame = table.sides[winner]?.score === game.settings?.lastSpace;
  const passes = game.settings?.alwaysPass && winner === game.turn;
  const prize = winsGame ? texts.winsGame : passes ? texts.turnPasses : texts.playsNext;
  return <p class="note good">{`${why(teamName(winner))} ${prize}`}</p>;
}
