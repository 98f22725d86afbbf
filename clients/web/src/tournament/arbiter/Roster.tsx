import { Refusal } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { useTournament } from "../context";
import { FormError, useAttempt } from "../forms";
import { tt } from "../texts";

// A request may have 256 KiB, and the other fields need some of that.
const MAX_BYTES = 255 * 1024;

/** The form that adds entrants from pasted names or a file. The server's warnings are in English. */
export function Roster() {
  const { poller, tournament } = useTournament();
  const [text, setText] = useState("");
  const [added, setAdded] = useState<{ count: number; warnings: string[] }>();
  const { busy, failure, attempt } = useAttempt();
  const send = async (file: Blob) => {
    setAdded(undefined);
    if (file.size > MAX_BYTES) throw new Refusal({ reason: "TOO_LARGE", message: "" });
    const asked = { tournamentId: tournament.id, roster: new Uint8Array(await file.arrayBuffer()) };
    const answer = await poller.read((client) => client.tournaments.addEntrants(asked));
    poller.accept(answer.tournament);
    setAdded({
      count: (answer.tournament?.entrants.length ?? 0) - tournament.entrants.length,
      warnings: answer.warnings,
    });
  };
  return (
    <section class="card stack">
      <details open={tournament.entrants.length === 0}>
        <summary>{tournament.rounds.length > 0 ? tt.addLate : tt.addEntrants}</summary>
        <div class="stack">
          <label class="field">
            <span>{tt.pasteNames}</span>
            <textarea rows={6} value={text} onInput={(event) => setText(event.currentTarget.value)} />
          </label>
          <button
            type="button"
            class="button primary"
            disabled={!text.trim()}
            aria-busy={busy}
            onClick={() => attempt(() => send(new Blob([text])).then(() => setText("")))}
          >
            {tt.addNames}
          </button>
          <label class="field">
            <span>{tt.orFile}</span>
            <input
              type="file"
              disabled={busy}
              onChange={(event) => {
                const file = event.currentTarget.files?.[0];
                if (file) attempt(() => send(file));
                event.currentTarget.value = ""; // This lets the same file be chosen again once it is corrected.
              }}
            />
          </label>
          <small>{tt.columnsHint}</small>
        </div>
      </details>
      <FormError failure={failure} />
      <div class="stack" role="status">
        {added && <p class="note good">{tt.added(added.count)}</p>}
        {added?.warnings.map((warning) => (
          <p key={warning} class="note" lang="en">
            {warning}
          </p>
        ))}
      </div>
    </section>
  );
}
