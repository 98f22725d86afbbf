import { GameStatus, moves } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { ConfirmDialog } from "../../ui/Confirm";
import { useGame } from "../context";
import { texts } from "./texts";

/** The host's button that ends a game early, by the score or with no winner. */
export function EndGame({ onEnded }: { onEnded: () => void }) {
  const { table, play } = useGame();
  const [chosen, setChosen] = useState<"finish" | "abandon">();
  const canFinish = table.tableVersion > 0 && table.status !== GameStatus.WAITING;
  const close = () => setChosen(undefined);
  const option = (kind: "finish" | "abandon", label: string, hint: string) => (
    <label class="check">
      <input type="radio" name="ending" checked={chosen === kind} onChange={() => setChosen(kind)} />
      <span>
        {label}
        <small>{hint}</small>
      </span>
    </label>
  );
  return (
    <>
      <button
        type="button"
        class="button"
        onClick={() => setChosen(canFinish && table.lastScore ? "finish" : "abandon")}
      >
        {t.abandon}
      </button>
      {chosen && (
        <ConfirmDialog title={t.abandon} onAction={() => play(moves.table[chosen]()).then(onEnded)} onClose={close}>
          {canFinish && option("finish", texts.finish, texts.finishAsk)}
          {canFinish ? option("abandon", texts.noWinner, t.abandonAsk) : <p>{t.abandonAsk}</p>}
        </ConfirmDialog>
      )}
    </>
  );
}
