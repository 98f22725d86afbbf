/** What each role is told to do before the timer starts, and while it runs. */

import type { NoLimitePublic } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { Instruction } from "../../teaching/Instruction";
import { useRole, useTeamName } from "./round";
import { texts } from "./texts";

/** For whoever has no choice to make: the part that they will have once the timer starts. */
export function ComingPart({ game }: { game: NoLimitePublic }) {
  const { table, seat, nameOf } = useGame();
  const { myDrawer, draws, guesses } = useRole(game);
  const teamName = useTeamName();
  const team = seat === undefined ? undefined : table.seats[seat]?.side;
  const text = () => {
    if (seat === undefined) return texts.willDraw(game.drawerSeats.map(nameOf), game.mime);
    if (myDrawer === undefined) return texts.sitOut;
    if (draws) return texts.youWillDraw(game.mime);
    return guesses ? texts.youWillGuess(nameOf(myDrawer), game.mime) : texts.sawWords;
  };
  return <Instruction>{team === undefined ? text() : `${texts.yourTeam(teamName(team))} ${text()}`}</Instruction>;
}

export function PlayingPart({ game }: { game: NoLimitePublic }) {
  const { table, seat, nameOf } = useGame();
  const { myDrawer, draws, guesses } = useRole(game);
  const teamName = useTeamName();
  const spoken = !!game.settings?.spoken;
  const followed = myDrawer === undefined ? game.drawerSeats : [myDrawer];
  const text = () => {
    if (draws) return spoken ? texts.drawSpoken(game.mime, texts.guessed) : texts.drawTyped(game.mime);
    const left = followed.find((drawer) => table.seats[drawer]?.removed);
    const away = followed.find((drawer) => table.seats[drawer]?.away);
    if (left !== undefined) return texts.drawerLeft(nameOf(left));
    if (away !== undefined) return texts.drawerAway(nameOf(away));
    if (guesses) return (spoken ? texts.guessSpoken : texts.guessTyped)(game.mime);
    if (myDrawer !== undefined) return texts.sawWords;
    if (seat !== undefined) return texts.sitOut;
    return game.allPlay ? texts.watchAllPlay : texts.watchTeam(nameOf(game.leadSeat), teamName(game.turn), game.mime);
  };
  return (
    <div class="now">
      {game.allPlay && <b class="tag gold">{texts.allPlay}</b>}
      <Instruction>{text()}</Instruction>
    </div>
  );
}
