import { type NoLimiteEvent, NoLimitePhase, type NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import type { Cue } from "../../sound";
import type { GameDefinition } from "../definition";
import { Cover } from "./Cover";
import { MimeVote, SettingsFields, TournamentFields } from "./Fields";
import { NoLimite } from "./NoLimite";
import { texts } from "./texts";
import "./styles/board.css";
import "./styles/cards.css";
import "./styles/choices.css";
import "./styles/round.css";
import "./styles/wide.css";
import "./styles/cramped.css";

const CUES: Partial<Record<NonNullable<NoLimiteEvent["kind"]["case"]>, Cue>> = {
  timerStarted: "begin",
  rolled: "place",
  revealed: "reveal",
  cardWon: "win",
  cardFell: "fall",
};

/** When the last standing card falls. The table's deadline is the next card's fall, which the cards show already. */
function lastFallMs(game: NoLimitePublic): number | undefined {
  if (game.phase !== NoLimitePhase.DRAW) return undefined;
  const lastSlot = game.cards.findLastIndex((card) => !card.fallen && card.wonBy === undefined);
  return game.timerStartedMs + (game.settings?.fallsMs[lastSlot] ?? 0);
}

export const noLimite: GameDefinition<"noLimite"> = {
  name: "no-limite",
  title: "Imagem & Ação: No Limite",
  texts,
  Screen: NoLimite,
  shortTitle: "No Limite",
  Cover,
  howToNote: t.fairPlay,
  deckLanguages: ["en", "pt-BR", "it"],
  SettingsFields,
  PlayerOptions: MimeVote,
  ownList: { of: "words", fewest: 30 },
  botCount: 3,
  quickMatch: true,
  tournament: {
    tableSize: { options: [2, 3, 4], initial: 2 },
    teamSize: { options: [2, 3, 4, 5, 6], initial: 3 },
    defaults: { lastSpace: 36, spoken: false },
    Fields: TournamentFields,
  },
  phase: (game) => game.phase,
  isEnough: ({ sides }, seats) =>
    sides.filter((team) => team.seats.filter((seat) => seats.includes(seat)).length >= 2).length >= 2,
  explainGoal: texts.wonOnLastSpace,
  explainTie: ({ lastResult, cardsWon }, ahead, behind, name) =>
    lastResult?.winsGame && lastResult.winner === ahead
      ? texts.arrivingIsNoWin
      : texts.cardsBreakTie(name, cardsWon[ahead] ?? 0, cardsWon[behind] ?? 0),
  countdownEndMs: lastFallMs,
  cue: ({ kind }) => kind.case && CUES[kind.case],
  loadReplay: async () => (await import("./replay")).replay,
};
