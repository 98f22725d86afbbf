import type { GameDefinition } from "../games/definition";
import { Dialog } from "../ui/Dialog";

export function HowTo({ game, onClose }: { game: GameDefinition; onClose: () => void }) {
  return (
    <Dialog title={game.title} onClose={onClose}>
      <ol class="steps">
        {game.texts.howTo.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      {game.howToNote && <p class="note">{game.howToNote}</p>}
    </Dialog>
  );
}
