import type { ImportChoices, ImportPreview } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { type Picked, Picker } from "../../importing/Picker";
import { Preview } from "../../importing/Preview";
import type { Read } from "../../importing/usePreview";
import { useTournament } from "../context";
import { tt } from "../texts";

// A request may have 256 KiB, and the other fields need some of that.
const MAX_BYTES = 255 * 1024;

/** The form that adds entrants from pasted names or a file, once the arbiter has looked them over. */
export function Roster() {
  const { follower, tournament } = useTournament();
  const [text, setText] = useState("");
  const [picked, setPicked] = useState<Picked>();
  const [added, setAdded] = useState<number>();
  const file = { tournamentId: tournament.id, roster: picked?.bytes ?? new Uint8Array() };
  const read: Read = async (choices, rows) =>
    (await follower.read((client) => client.tournaments.previewRoster({ ...file, choices, rows })))
      .preview as ImportPreview;
  const add = async (choices: ImportChoices) => {
    const answer = await follower.read((client) => client.tournaments.addEntrants({ ...file, choices }));
    follower.accept(answer.tournament);
    setAdded((answer.tournament?.entrants.length ?? 0) - tournament.entrants.length);
    if (picked?.fileName === undefined) setText("");
    setPicked(undefined);
  };
  return (
    <section class="card stack">
      <details open={tournament.entrants.length === 0}>
        <summary>{tournament.rounds.length > 0 ? tt.addLate : tt.addEntrants}</summary>
        <div class="stack">
          <Picker
            label={tt.pasteNames}
            fileLabel={tt.orFile}
            maxBytes={MAX_BYTES}
            text={text}
            onText={setText}
            onPick={(next) => {
              setAdded(undefined);
              setPicked(next);
            }}
          />
          <small>{tt.columnsHint}</small>
        </div>
      </details>
      <div class="stack" role="status">
        {added !== undefined && <p class="note good">{tt.added(added)}</p>}
      </div>
      {picked && (
        <Preview
          kind="people"
          fewest={1}
          read={read}
          isPasted={picked.fileName === undefined}
          onConfirm={add}
          onClose={() => setPicked(undefined)}
        />
      )}
    </section>
  );
}
