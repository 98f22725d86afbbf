import { Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { exitAfter, exitLabel } from "../embed/exit";
import { noteFailure } from "../embed/refusals";
import { headlineOf, sanctionOf, t } from "../i18n";
import { isBadToken } from "../identity";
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

interface ErrorProps {
  failure: unknown;
  retry?: () => void;
  exit?: string | undefined;
  /** The page is the table view, to which a refusal of spectators needs explaining. */
  isTable?: boolean;
}

/** Explains why a page could not be opened. It keeps retrying while the server is merely unavailable. */
export function ErrorPage({ failure, retry, exit, isTable }: ErrorProps) {
  const reason = failure instanceof Refusal ? failure.reason : undefined;
  const hint = isTable && reason === "NO_SPECTATORS" ? t.tableIsSpectator : reason && t.refusalHints[reason];
  const isRetryable = failure instanceof Refusal && failure.isRetryable;
  const isUnknown = isBadToken(failure) || reason === "GUESTS_NOT_ALLOWED";
  useEffect(() => void (isRetryable && retry?.()), [failure]);
  useEffect(() => noteFailure(failure, true), [failure]);
  const link = exitAfter(failure, exit);
  return (
    <StatusPage title={headlineOf(failure)}>
      {sanctionOf(failure).map((line) => (
        <p key={line} class="note">
          {line}
        </p>
      ))}
      {hint && <p>{hint}</p>}
      {server.guestsOff && isUnknown && <p>{t.howToEnter}</p>}
      <a class="button primary" href={link}>
        {exitLabel(link)}
      </a>
    </StatusPage>
  );
}
