import { useGame } from "../../room/context";
import { Standings } from "../../room/play/Standings";
import { placesOf } from "../../room/play/WhyItEnded";
import { Fit } from "../../ui/Fit";
import { Icon } from "../../ui/Icon";
import { Avatar, PawnFigure } from "../../ui/Symbols";
import { Confetti } from "../Confetti";
import { useOwnEnding } from "../context";
import { Evening } from "../Evening";
import { Slideshow } from "./Slideshow";
import { useFit } from "./useFit";
import "./ending.css";

const PODIUM_PLACES = [1, 2, 3];

/** The table view after a game: the winner, and then the drawings. A room for one game goes back to its winner. */
export function TvEnding() {
  const { stage, goTo } = useOwnEnding();
  return stage === "results" ? <Slideshow onEnd={() => goTo("left")} /> : <Winner />;
}

function Winner() {
  const hasWinner = !!useGame().table.ending?.standings.length;
  return (
    <main ref={useFit()} class="tv-winner">
      {hasWinner && <Confetti />}
      {hasWinner && <Podium />}
      <div class="results">
        <Standings />
      </div>
      <Evening />
    </main>
  );
}

/** It repeats the standings, so a screen reader skips it. */
function Podium() {
  const { table, sideName, sideLabel, nameOf } = useGame();
  const standings = placesOf(table);
  const figure = (side: number) => {
    const { pawn = 0, seats = [] } = table.sides[side] ?? {};
    return (
      <div key={side} class="figure">
        {pawn ? <PawnFigure pawn={pawn} /> : <Avatar name={sideName(side)} hue={side} />}
        <Fit text={pawn ? sideLabel(side) : nameOf(seats[0] ?? side)} />
      </div>
    );
  };
  return (
    <div class="podium" aria-hidden="true">
      {PODIUM_PLACES.map((place) => {
        const sides = standings.filter((standing) => standing.place === place).map(({ side }) => side);
        return sides.length === 0 ? null : (
          <div key={place} class={`step step-${place}`} style={{ "--sharing": sides.length }}>
            {place === 1 && <Icon name="crown" />}
            <div class="figures-on-step">{sides.map(figure)}</div>
            <b>{place}</b>
          </div>
        );
      })}
    </div>
  );
}
