import { Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain, t } from "../i18n";
import { HOME } from "../route";
import { Logo } from "../ui/Marks";

/** A small page before or after a room. */
export function Doorstep({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <main class="doorstep">
      <Logo />
      <section class="card stack">
        <h1>{title}</h1>
        {children}
      </section>
    </main>
  );
}

/** Says why the way is shut. While the server is merely unavailable it keeps trying. */
export function Turned({ failure, retry, exit = HOME }: { failure: unknown; retry?: () => void; exit?: string }) {
  const passing = failure instanceof Refusal && failure.isPassing;
  useEffect(() => void (passing && retry?.()), [failure]);
  return (
    <Doorstep title={explain(failure)}>
      <a class="button primary" href={exit}>
        {exit === HOME ? t.home : t.backToTournament}
      </a>
    </Doorstep>
  );
}
