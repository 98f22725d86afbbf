/** A finished game's drawings, as this viewer may see them. */

import { type Canvas, CanvasSchema, type Client, create, type GalleryDrawing, type Stroke } from "@inktable/sdk";
import { useMemo } from "preact/hooks";
import { inOwnLanguage } from "../../i18n/words";
import { type Author, useModeration } from "../../moderation/context";
import { useGame } from "../../room/context";
import "./gallery.css";

const GUESSES_SHOWN = 3;

export interface Inked {
  drawing: GalleryDrawing;
  strokes: Stroke[];
}

export interface Exhibit extends Inked {
  /** The words that were to be drawn. */
  title: string;
  author: Author;
  /** `typedBy` is set if the guess can be reported. */
  guesses: { text: string; names: string[]; id: number; typedBy: Author | undefined }[];
}

/** Gives a drawing its texts, or gives nothing if it must not be shown. */
export type Caption = (inked: Inked) => Exhibit | undefined;

/** Fetches a game's gallery, and the ink of just the rounds that are asked for. */
export class Album {
  private readonly ink = new Map<number, Promise<Map<number, Stroke[]>>>();

  constructor(
    private readonly client: Client,
    private readonly gameId: string,
  ) {}

  /** The list is read anew each time, so it lacks whatever has been taken down or blocked since. */
  list(): Promise<GalleryDrawing[]> {
    return this.client.gallery(this.gameId);
  }

  /** Yields those of the drawings that are not blank. */
  async *inked(drawings: GalleryDrawing[]): AsyncGenerator<Inked> {
    for (const drawing of drawings) {
      const strokes = (await this.inkOf(drawing.round)).get(drawing.canvasId) ?? [];
      if (strokes.some((stroke) => !stroke.eraser)) yield { drawing, strokes };
    }
  }

  /** The drawings that misled the most players, in the order of the game. */
  async highlights(most: number, caption: Caption): Promise<Exhibit[]> {
    const misled = ({ wrongGuesses }: GalleryDrawing) => wrongGuesses.reduce((sum, { seats }) => sum + seats.length, 0);
    const chosen: Exhibit[] = [];
    for await (const inked of this.inked((await this.list()).sort((a, b) => misled(b) - misled(a)))) {
      const exhibit = caption(inked);
      if (exhibit && chosen.push(exhibit) === most) break;
    }
    return chosen.sort((a, b) => a.drawing.canvasId - b.drawing.canvasId);
  }

  private inkOf(round: number): Promise<Map<number, Stroke[]>> {
    const fetch = async () => {
      const drawings = await this.client.drawings(this.gameId, round);
      return new Map([...drawings].map(([canvasId, drawing]) => [canvasId, drawing.strokes]));
    };
    const ink = this.ink.get(round) ?? fetch();
    this.ink.set(round, ink);
    ink.catch(() => this.ink.delete(round));
    return ink;
  }
}

export function canvasOf({ canvasId, seat, drawerPlayerId }: GalleryDrawing): Canvas {
  return create(CanvasSchema, { id: canvasId, penSeat: seat, drawerPlayerId });
}

export function useAlbum(): Album {
  const { client, view } = useGame();
  return useMemo(() => new Album(client, view.gameId), [client, view.gameId]);
}

/** Leaves out what a hidden player drew or guessed, and what was taken down after the gallery had been fetched. */
export function useCaption(): Caption {
  const { live, table, authorOf, drawerOf } = useGame();
  const { isHidden } = useModeration();
  // A guess names only a seat. If that changed hands, the guess may be any of its holders'.
  const formerHolders = (seat: number) => table.seats[seat]?.formerPlayerIds ?? [];
  const isShown = (seat: number) => ![authorOf(seat).id, ...formerHolders(seat)].some(isHidden);
  return ({ drawing, strokes }) => {
    const author = drawerOf(canvasOf(drawing));
    if (isHidden(author.id) || live.withheld.canvasIds.includes(drawing.canvasId)) return undefined;
    const guesses = drawing.wrongGuesses.flatMap(({ text, translations, seats, guessId }) => {
      if (!seats.some(isShown) || live.withheld.guessIds.includes(guessId)) return [];
      const named = seats.filter((seat) => isShown(seat) && formerHolders(seat).length === 0);
      const authors = named.map(authorOf);
      return {
        text: inOwnLanguage([text], translations).join(),
        names: authors.map(({ name }) => name),
        id: guessId,
        typedBy: guessId && named[0] === seats[0] ? authors[0] : undefined,
      };
    });
    const title = inOwnLanguage(drawing.words, drawing.translations).join(" · ");
    return { drawing, strokes, title, author, guesses: guesses.slice(0, GUESSES_SHOWN) };
  };
}
