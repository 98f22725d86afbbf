import { language } from "../i18n";
import { replayLink } from "../route";

// Apart from the viewer's texts, which are not in the app's first load.
const LABEL = { en: "Watch the replay", "pt-BR": "Ver o replay", it: "Guarda il replay" }[language];

/** In a tab of its own, so that the player stays in the room for the rematch. With an opener it is the same guest. */
export function ReplayLink({ gameId }: { gameId: string }) {
  return (
    <a class="button" href={`/${replayLink(gameId)}`} target="_blank" rel="noopener opener">
      {LABEL}
    </a>
  );
}
