import { Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain, t } from "../i18n";
import { isBadToken } from "../identity";
import { HOME } from "../route";
import { server } from "../server";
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
  const isUnknown = isBadToken(failure) || (failure instanceof Refusal && failure.reason === "GUESTS_NOT_ALLOWED");
  useEffect(() => void (passing && retry?.()), [failure]);
  return (
    <Doorstep title={explain(failure)}>
      {server.guestsOff && isUnknown && <p>{t.howToEnter}</p>}
      <a class="button primary" href={exit}>
        {exit === HOME ? t.home : t.backToTournament}
      </a>
    </Doorstep>
  );
}
