import { type Client, Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { DeadLink } from "../access/viewing";
import { exitAfter, exitLabel } from "../embed/exit";
import { noteFailure } from "../embed/refusals";
import { headlineOf, sanctionOf, sessionEnd, t } from "../i18n";
import { isBadToken, isPlatformUser, player } from "../identity";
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
  /** Whose token was refused. A platform's user is told that their session is over, where others have a dead link. */
  client?: Client;
}

/** Explains why a page could not be opened. It keeps retrying while the server is merely unavailable. */
export function ErrorPage({ failure, retry, exit, isTable, client }: ErrorProps) {
  const reason = failure instanceof Refusal ? failure.reason : undefined;
  const hint = isTable && reason === "NO_SPECTATORS" ? t.tableIsSpectator : reason && t.refusalHints[reason];
  const isPassing = failure instanceof Refusal && failure.isPassing;
  const isUnknown = isBadToken(failure) || reason === "GUESTS_NOT_ALLOWED";
  useEffect(() => void (isPassing && retry?.()), [failure]);
  const isDeadLink = failure instanceof DeadLink;
  useEffect(() => noteFailure(isDeadLink ? undefined : failure, true), [failure]);
  // A room's address holds its code, so loading it again joins again.
  const mayGetIn = reason === "ROOM_LOCKED" || (reason === "NOT_IN_ROOM" && client === player.client && !isTable);
  const link = exitAfter(failure, exit);
  const isSignedOut = isPlatformUser() && client === player.client && isBadToken(failure);
  return (
    <StatusPage title={isSignedOut ? sessionEnd(failure) : headlineOf(failure)}>
      {sanctionOf(failure).map((line) => (
        <p key={line} class="note">
          {line}
        </p>
      ))}
      {hint && <p>{hint}</p>}
      {isSignedOut ? <p>{t.howToReturn}</p> : server.guestsOff && isUnknown && !isDeadLink && <p>{t.howToEnter}</p>}
      {mayGetIn && (
        <button type="button" class="button primary" onClick={retry ?? (() => location.reload())}>
          {t.joinAgain}
        </button>
      )}
      <a class={mayGetIn ? "button" : "button primary"} href={link}>
        {exitLabel(link)}
      </a>
    </StatusPage>
  );
}
