import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../hooks";
import { Icon } from "./Icon";

// Safari ends a composition before it reports the key, and gives the key this code instead.
const COMPOSING = 229;

/** A form that Enter submits, except for the Enter that confirms an input method's composition. */
export function Form(props: { class?: string; onSubmit: () => void; children: ComponentChildren }) {
  return (
    <form
      class={props.class}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.isComposing || event.keyCode === COMPOSING)) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

interface Props {
  label: string;
  button: string;
  maxLength: number;
  send: (text: string) => Promise<unknown>;
  disabled?: boolean;
  focus?: boolean;
}

/** A text input with a send button. It empties at once, and a refused text comes back if nothing new was typed. */
export function SendLine({ label, button, maxLength, send, disabled, focus }: Props) {
  const [text, setText] = useState("");
  const [, run] = useAction();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (focus) input.current?.focus({ preventScroll: true });
  }, [focus]);
  const submit = async () => {
    if (!text.trim()) return;
    setText("");
    input.current?.focus({ preventScroll: true });
    if (!(await run(() => send(text)))) setText((typed) => typed || text);
  };
  return (
    <Form class="send-line" onSubmit={submit}>
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        maxLength={maxLength}
        autoComplete="off"
        enterKeyHint="send"
        disabled={disabled}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="icon-button primary" aria-label={button} disabled={disabled}>
        <Icon name="send" />
      </button>
    </Form>
  );
}

export function Check(props: { label: string; hint?: string; checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>
        {props.label} {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

interface SelectProps {
  label: string;
  value: string;
  /** Each option's value and label. */
  options: [string, string][];
  /** Labels a value that is not among the options, as another client may set. By default it is shown as it is. */
  describe?: (value: string) => string;
  onChange: (value: string) => void;
}

/** A labelled drop-down. */
export function Select({ label, value, options, describe = String, onChange }: SelectProps) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, describe(value)]];
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Options for a `Select` whose values are numbers. */
export function numberOptions(values: number[], label: (value: number) => string = String): [string, string][] {
  return values.map((value) => [String(value), label(value)]);
}
