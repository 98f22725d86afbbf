import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Action } from "./Action";
import { Dialog } from "./Dialog";

/** A button that asks for confirmation first, for actions that cannot be undone. */
export function Confirm({
  label,
  question,
  onAction,
  class: className = "",
}: {
  label: string;
  question: string;
  onAction: () => Promise<unknown>;
  class?: string;
}) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <button type="button" class={`button ${className}`} onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog title={label} onClose={close}>
          <p>{question}</p>
          <div class="row">
            <Action class={className || "danger"} onAction={() => onAction().then(close)}>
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
