import { isBlankName, Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { NameField } from "../home/Fields";
import { explain, t } from "../i18n";
import { Form } from "../ui/Form";

/** What to say about a typed name that the server would refuse as blank, or "". */
export function problemWith(name: string): string {
  if (!isBlankName(name)) return "";
  return name.trim() ? t.nameInvisible : t.nameFirst;
}

interface Props {
  initial: string;
  label?: string;
  button: string;
  onName: (name: string) => Promise<unknown>;
  children?: ComponentChildren;
}

/** Asks for a name, and says beside it why one is refused. */
export function NameForm({ initial, label, button, onName, children }: Props) {
  const [name, setName] = useState(initial);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const submit = async () => {
    setProblem(problemWith(name));
    if (busy || problemWith(name)) return;
    setBusy(true);
    await onName(name.trim()).catch((failure) =>
      setProblem(failure instanceof Refusal && failure.reason === "MUTED" ? t.nameMustWait : explain(failure)),
    );
    setBusy(false);
  };
  return (
    <Form class="stack" onSubmit={submit}>
      <NameField label={label} name={name} onInput={setName} inputRef={input} />
      {children}
      {problem && (
        <p class="note bad" role="alert">
          {problem}
        </p>
      )}
      <button type="submit" class="button primary big" aria-busy={busy}>
        {button}
      </button>
    </Form>
  );
}
