import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { notify } from "../../ui/Notices";
import { reloadAll } from "../loading";
import { handleFailure } from "../session";
import { texts } from "../texts";

const REASON_CHARS = 500;

interface FormProps {
  title: string;
  /** The label of the button that confirms. */
  label: string;
  danger?: boolean | undefined;
  submit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A dialog with a form. It stays open, with what was typed, if the server refuses. */
export function FormDialog({ title, label, danger, submit, onClose, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const fields = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const first = fields.current?.querySelector("input");
    first?.focus();
    first?.select();
    // A refusal may mean that the page is out of date, but a reload now could remove this dialog with its message.
    return reloadAll;
  }, []);
  const run = async () => {
    if (busy) return;
    setBusy(true);
    setProblem("");
    await submit().then(reloadAll, (failure) => setProblem(handleFailure(failure)));
    setBusy(false);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <Form class="stack" onSubmit={run}>
        <div ref={fields} class="stack">
          {children}
        </div>
        {problem && (
          <p class="note bad" role="alert">
            {problem}
          </p>
        )}
        <div class="row dialog-buttons">
          <button type="button" class="button" onClick={onClose}>
            {t.cancel}
          </button>
          <button type="submit" class={danger ? "button danger" : "button primary"} aria-busy={busy}>
            {busy ? texts.working : label}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

interface FieldProps {
  label: string;
  value: string;
  maxLength: number;
  onInput(value: string): void;
}

/** A text field that must not be blank. */
export function TextField({ label, value, maxLength, onInput }: FieldProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        required
        pattern=".*\S.*"
        dir="auto"
        autoComplete="off"
        maxLength={maxLength}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export interface ActTexts {
  label: string;
  /** What will happen. */
  effect: string;
  /** The notice once it has happened. */
  done: string;
}

export interface ActProps {
  texts: ActTexts;
  /** Whom or what it is done to, in the dialog's title and for screen readers. */
  subject?: string | undefined;
  run(reason: string): Promise<unknown>;
  /** The reason that the dialog starts with. */
  reason?: string | undefined;
  /** The player is shown the reason. */
  reasonIsShown?: boolean;
  danger?: boolean;
  onOpen?: (() => void) | undefined;
  class?: string | undefined;
  /** Fields that come before the reason. */
  children?: ComponentChildren;
}

/** A button for an act. Its dialog says what will happen, and asks for the reason that goes in the audit trail. */
export function Act(props: ActProps) {
  const { label, effect, done } = props.texts;
  const [reason, setReason] = useState<string>();
  const close = () => setReason(undefined);
  // The subject is isolated, so that a right-to-left name cannot reorder the words around it.
  const title = props.subject ? `${label}: \u2068${props.subject}\u2069` : label;
  const submit = async () => {
    await props.run(reason?.trim() ?? "");
    close();
    // The dialog's own notices would swallow this one, until it has gone.
    requestAnimationFrame(() => setTimeout(() => notify(done)));
  };
  return (
    <>
      <button
        type="button"
        class={`button ${props.class ?? ""} ${props.danger ? "harmful" : ""}`}
        aria-haspopup="dialog"
        aria-label={props.subject && `${label}: ${props.subject}`}
        onClick={() => {
          props.onOpen?.();
          setReason(props.reason ?? "");
        }}
      >
        {label}
      </button>
      {reason !== undefined && (
        <FormDialog title={title} label={label} danger={props.danger} submit={submit} onClose={close}>
          <p>{effect}</p>
          {props.children}
          <TextField label={t.reason} value={reason} maxLength={REASON_CHARS} onInput={setReason} />
          <small class={props.reasonIsShown ? "note warning" : ""}>
            {props.reasonIsShown ? texts.reasonIsShown : texts.reasonIsKept}
          </small>
        </FormDialog>
      )}
    </>
  );
}
