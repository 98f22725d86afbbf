import type { ComponentChildren } from "preact";
import { useAction } from "../hooks";

interface Props {
  does: () => Promise<unknown>;
  class?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that asks the server for something: it ignores a second press meanwhile, and shows a refusal. */
export function Action({ does, class: look = "", disabled, children }: Props) {
  const [busy, run] = useAction();
  return (
    <button
      type="button"
      class={`button ${look}`}
      disabled={disabled}
      aria-busy={busy}
      onClick={() => busy || run(does)}
    >
      {children}
    </button>
  );
}
