import { GameStatus, moves } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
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
        <Dialog title={t.abandon} onClose={close}>
          {canFinish && option("finish", texts.finish, texts.finishAsk)}
          {canFinish ? option("abandon", texts.noWinner, t.abandonAsk) : <p>{t.abandonAsk}</p>}
          <div class="row">
            <Action class="danger" onAction={() => play(moves.table[chosen]()).then(onEnded)}>
              {t.confirm}
            </Action>
            <button type="button" class="button" onClick={close}>
              {t.cancel}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
