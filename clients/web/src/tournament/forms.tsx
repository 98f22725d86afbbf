/** Components that the tournament's forms share. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { explain, t } from "../i18n";
import { Form } from "../ui/Form";
import { tt } from "./texts";

export const NAME_CHARS = 32;

export function FormError({ failure }: { failure: unknown }) {
  return (
    <div class="stack" role="alert">
      {failure !== undefined && (
        <p class="note bad">
          <b>{explain(failure)}</b>
        </p>
      )}
    </div>
  );
}

/** Like `useAction`, but the failure stays up until the next try. A try while one runs is ignored. */
export function useAttempt() {
  const [state, setState] = useState<{ busy?: boolean; failure?: unknown }>({});
  const attempt = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({}),
      (failure) => setState({ failure }),
    );
  };
  return { busy: !!state.busy, failure: state.failure, attempt };
}

/** A form that keeps what was typed, and says why, when it is refused. */
export function ActionForm(props: { button: string; onAction: () => Promise<unknown>; children: ComponentChildren }) {
  const { busy, failure, attempt } = useAttempt();
  return (
    <Form class="stack" onSubmit={() => attempt(props.onAction)}>
      {props.children}
      <FormError failure={failure} />
      <button type="submit" class="button primary" aria-busy={busy}>
        {props.button}
      </button>
    </Form>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
}

export function TextField({ label, value, onInput, maxLength }: FieldProps & { maxLength: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        required
        maxLength={maxLength}
        autoComplete="off"
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

/** A number input. It is required unless it has a `placeholder`. */
export function NumberField(props: FieldProps & { min: number; max: number; placeholder?: string }) {
  const { label, onInput, ...input } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required={!input.placeholder}
        onInput={(event) => onInput(event.currentTarget.value)}
        {...input}
      />
    </label>
  );
}

export function ReasonField(props: { value: string; onInput: (value: string) => void }) {
  return <TextField label={`${t.reason} (${tt.everyoneReads})`} maxLength={200} {...props} />;
}
