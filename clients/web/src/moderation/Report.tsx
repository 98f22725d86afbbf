import { Refusal, ReportCause } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useRoom } from "../room/context";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { notify, report } from "../ui/Notices";
import { ModerationContext, type Subject, useModeration } from "./context";
import { setHidden, useIsHidden } from "./hidden";
import { texts } from "./texts";

// A notice covers the word that is being drawn, so the thanks are brief.
const THANKS_MS = 2500;
const CAUSES = [
  [ReportCause.OFFENSIVE, texts.offensive],
  [ReportCause.CHEATING, texts.cheating],
  [ReportCause.SPAM, texts.spam],
] as const;

/** Gives a room's screens reporting and hiding. The dialog is here, so that it stays open as the game moves on. */
export function Reporting({ children }: { children: ComponentChildren }) {
  const { live, isTable } = useRoom();
  const isHidden = useIsHidden(live.playerId);
  const [subject, setSubject] = useState<Subject>();
  const close = () => setSubject(undefined);
  return (
    <ModerationContext.Provider value={{ isHidden, openReport: isTable ? undefined : setSubject }}>
      {children}
      {subject && (
        <Dialog title={subject.author.name} onClose={close}>
          <ReportOptions subject={subject} onClose={close} />
        </Dialog>
      )}
    </ModerationContext.Provider>
  );
}

/** A dialog's buttons for reporting something and for hiding its author. */
export function ReportOptions({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const { client } = useRoom();
  const { author, content, text } = subject;
  const hidden = useModeration().isHidden(author.id);
  // The dialog closes at once, because the game does not wait. The outcome comes as a notice.
  const send = (cause: ReportCause) => {
    onClose();
    client.reports
      .createReport({ content: { kind: content }, cause })
      .then(() => notify(texts.thanks, THANKS_MS), explainRefusal);
  };
  const toggleHidden = () => {
    onClose();
    setHidden(author.id, !hidden);
  };
  return (
    <>
      <section class="stack report-options">
        <h3>
          <Icon name="flag" /> {texts.report[content.case]}
        </h3>
        {text && (
          <p class="note">
            <bdi>{text}</bdi>
          </p>
        )}
        {CAUSES.map(([cause, label]) => (
          <button key={cause} type="button" class="button big" onClick={() => send(cause)}>
            {label}
          </button>
        ))}
        <small>{texts.reportHint}</small>
      </section>
      <section class="stack report-options">
        <button type="button" class="button big" onClick={toggleHidden}>
          <Icon name={hidden ? "eye" : "hidden"} /> {hidden ? texts.showPlayer : texts.hidePlayer}
        </button>
        <small>{texts.hideHint}</small>
      </section>
    </>
  );
}

function explainRefusal(failure: unknown): void {
  const known = failure instanceof Refusal && texts.refusals[failure.reason];
  if (known) notify(known);
  else report(failure);
}
