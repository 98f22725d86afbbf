import { create, RoomSchema, type Table, type View } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { GameReplay } from "../games/definition";
import { clientFor } from "../identity";
import { RoomContext } from "../room/context";
import { namesAtTable } from "../room/play/teamNames";
import { useTournament } from "../tournament/context";
import type { GameOnAir } from "./onAir";

interface Props {
  game: GameOnAir;
  gameReplay?: GameReplay | undefined;
  children: ComponentChildren;
}

/** Feeds the game's own components from a broadcast. They get a view without a seat, so they offer no moves. */
export function Scene({ game, gameReplay, children }: Props) {
  const client = useMemo(() => clientFor(""), []);
  const { secrets, players, withheld } = game;
  const view = game.view as View;
  const sent = view.public?.table as Table;
  // The server sends secrets only together with every canvas's ink.
  const canvases = sent.canvases.map((canvas) => (secrets.length > 0 ? { ...canvas, spectatorsWatch: true } : canvas));
  const table = { ...sent, canvases };
  const { tournament, hasTeams } = useTournament();
  const teamNames = useMemo(
    () => (hasTeams ? namesAtTable(tournament, sent.roomId) : undefined),
    [tournament, sent.roomId],
  );
  const live = {
    view: { ...view, public: { ...view.public, table }, private: gameReplay?.mergeSecrets?.(secrets) } as View,
    table,
    players,
    playerId: "",
    withheld,
    get clock() {
      return game.clock;
    },
    drawing: (canvasId: number) => game.drawing(canvasId),
  };
  const room = create(RoomSchema, { tournamentId: table.tournamentId });
  return (
    <RoomContext.Provider value={{ client, live, room, isTable: true, teamNames }}>{children}</RoomContext.Provider>
  );
}
