import { createContext } from "preact";
import type { Game, GameDefinition } from "./definition";

/** The registry, for a component that the games import, and that therefore cannot import them. */
export const GamesContext = createContext<Partial<Record<Game, GameDefinition>>>({});
