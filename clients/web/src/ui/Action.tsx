import type { ComponentChildren } from "preact";
import { useAction } from "../hooks";

interface Props {
  onAction: () => Promise<unknown>;
  class?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that asks the server for something: it ignores a second press meanwhile, and shows a refusal. */
export function Action({ onAction, class: className = "", disabled, children }: Props) {
  const [busy, run] = useAction();
  return (
    <button
      type="button"
      class={`button ${className}`}
      disabled={disabled}
      aria-busy={busy}
      onClick={() => busy || run(onAction)}
    >
      {children}
    </button>
  );
}
