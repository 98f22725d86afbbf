import type { ComponentChildren } from "preact";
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
        <ConfirmDialog title={label} class={className} onAction={() => onAction().then(close)} onClose={close}>
          <p>{question}</p>
        </ConfirmDialog>
      )}
    </>
  );
}

/** A question with buttons to confirm and to cancel. It stays open after the action, until its parent removes it. */
export function ConfirmDialog({
  title,
  children,
  onAction,
  onClose,
  class: className,
}: {
  title: string;
  children: ComponentChildren;
  onAction: () => Promise<unknown>;
  onClose: () => void;
  class?: string;
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <div class="row">
        <Action class={className || "danger"} onAction={onAction}>
          {t.confirm}
        </Action>
        <button type="button" class="button" onClick={onClose}>
          {t.cancel}
        </button>
      </div>
    </Dialog>
  );
}
