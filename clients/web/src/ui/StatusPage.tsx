import { Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain, t } from "../i18n";
import { isBadToken } from "../identity";
import { HOME } from "../route";
import { server } from "../server";
import { Logo } from "./Symbols";

/** A page with one short message, such as "Connecting", shown in place of a room or another page. */
export function StatusPage({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <main class="status-page">
      <Logo />
      <section class="card stack">
        <h1>{title}</h1>
        {children}
      </section>
    </main>
  );
}

/** Explains why a page could not be opened. It keeps retrying while the server is merely unavailable. */
export function ErrorPage({ failure, retry, exit = HOME }: { failure: unknown; retry?: () => void; exit?: string }) {
  const isRetryable = failure instanceof Refusal && failure.isRetryable;
  const isUnknown = isBadToken(failure) || (failure instanceof Refusal && failure.reason === "GUESTS_NOT_ALLOWED");
  useEffect(() => void (isRetryable && retry?.()), [failure]);
  return (
    <StatusPage title={explain(failure)}>
      {server.guestsOff && isUnknown && <p>{t.howToEnter}</p>}
      <a class="button primary" href={exit}>
        {exit === HOME ? t.home : t.backToTournament}
      </a>
    </StatusPage>
  );
}
