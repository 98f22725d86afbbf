import type { Client } from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

type Content = NonNullable<NonNullable<Parameters<Client["reports"]["createReport"]>[0]>["content"]>;

export interface Author {
  id: string;
  name: string;
}

/** Something that can be reported. */
export interface Subject {
  author: Author;
  content: Exclude<NonNullable<Content["kind"]>, { case: undefined }>;
  /** The words that the dialog quotes, so that the reporter sees which of several they hit. */
  text?: string;
}

interface Moderation {
  isHidden(playerId: string): boolean;
  /** Opens the dialog for reporting and hiding. The table view and a replay have none. */
  openReport?: ((subject: Subject) => void) | undefined;
}

/** Without a provider nobody is hidden, which is what a moderator's console needs. */
export const ModerationContext = createContext<Moderation>({ isHidden: () => false });

export function useModeration(): Moderation {
  return useContext(ModerationContext);
}

export function nameSubject(author: Author, roomId: string): Subject {
  return { author, content: { case: "name", value: { playerId: author.id, roomId } } };
}
