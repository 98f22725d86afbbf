import { type OnProgress, SaveFile } from "../../animation/SaveFile";
import { gameIn } from "../../games";
import { brand } from "../../page";
import { useGame } from "../../room/context";
import type { Exhibit } from "./exhibits";

/** Saves some of the gallery's drawings. */
export function Save({ fetch }: { fetch: () => Promise<Exhibit[]> }) {
  const { view } = useGame();
  const make = async (format: "picture" | "animation", onProgress: OnProgress) => {
    const [files, exhibits] = await Promise.all([import("./files"), fetch()]);
    if (exhibits.length === 0) return undefined;
    const game = gameIn(view)?.definition;
    const blob = await files[format](exhibits, `${game?.title} · ${brand.name}`, onProgress);
    const part = exhibits.length === 1 ? `-${exhibits[0]?.drawing.canvasId}` : "";
    return { name: `${game?.name}-${view.gameId.slice(0, 6)}${part}`, blob };
  };
  return <SaveFile formats={["picture", "animation"]} make={make} />;
}
