import { language } from "../i18n";
import { replayLink } from "../route";

// This label is kept apart from the viewer's texts, which are not in the app's first load.
const LABEL = { en: "Watch the replay", "pt-BR": "Ver o replay", it: "Guarda il replay" }[language];

/** Opens the replay in a new tab, so the player stays in the room. `opener` makes that tab the same guest. */
export function ReplayLink({ gameId }: { gameId: string }) {
  return (
    <a class="button" href={`/${replayLink(gameId)}`} target="_blank" rel="noopener opener">
      {LABEL}
    </a>
  );
}
