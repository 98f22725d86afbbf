import type { PictomaniaEvent } from "@inktable/sdk";
import { t } from "../../i18n";
import type { Cue } from "../../sound";
import type { GameDefinition } from "../definition";
import { Cover } from "./Cover";
import { DrawingTime, SettingsFields } from "./Fields";
import { Pictomania } from "./Pictomania";
import { texts } from "./texts";
import "./styles.css";
import "./draw/draw.css";
import "./reveal/reveal.css";
import "./tv.css";

// The reveal is long enough to turn six piles over. It ends sooner when everyone is ready.
const REVEAL_MS = 50_000;

const CUES: Partial<Record<NonNullable<PictomaniaEvent["kind"]["case"]>, Cue>> = {
  drawingBegan: "begin",
  cardPlaced: "place",
  finished: "reveal",
  revealed: "reveal",
};

export const pictomania: GameDefinition<"pictomania"> = {
  name: "pictomania",
  title: "Pictomania",
  texts,
  Screen: Pictomania,
  Cover,
  howToNote: t.fairPlay,
  deckLanguages: ["en", "pt-BR", "it", "es"],
  roomDefaults: { revealMs: REVEAL_MS },
  SettingsFields,
  ownList: { of: "lists", fewest: 30 },
  botCount: 2,
  quickMatch: true,
  tournament: {
    tableSize: { options: [3, 4, 5, 6], initial: 4 },
    defaults: { drawMs: 150_000 },
    Fields: DrawingTime,
  },
  roundCount: (game) => game.settings?.levels.length,
  phase: (game) => game.phase,
  isEnough: (_table, seats) => seats.length >= 3,
  cue: ({ kind }) => kind.case && CUES[kind.case],
  // The last round's reveal is shown after the game has ended.
  showsEnding: true,
  loadReplay: async () => (await import("./replay")).replay,
};
