import { type Game, TITLES } from "../games";
import { t } from "../i18n";
import { Dialog } from "../ui/Dialog";

export function HowTo({ game, onClose }: { game: Game; onClose: () => void }) {
  return (
    <Dialog title={TITLES[game]} onClose={onClose}>
      <ol class="steps">
        {t.howTo[game].map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <p class="note">{t.fairPlay}</p>
    </Dialog>
  );
}
