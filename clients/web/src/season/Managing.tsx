/** The forms of a season's organizer. */

import { Refusal, type Season } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { tournamentLink } from "../route";
import { ActionForm, NumberField, TextField } from "../tournament/forms";
import { tt } from "../tournament/texts";
import { Confirm } from "../ui/Confirm";
import { Check, Select } from "../ui/Form";
import { notify } from "../ui/Notices";
import { asOrganizer, manage, organizerPasses } from "./reading";
import { st } from "./texts";

export const TITLE_CHARS = 80;
const MAX_TOURNAMENTS = 64;

interface Props {
  season: Season;
  onChange: () => void;
}

/** Adds a tournament that this browser organizes. */
export function addOwn(season: Season, tournamentId: string): Promise<unknown> {
  return asOrganizer(tournamentId, ({ token }) =>
    manage(season, { case: "addTournament", value: { tournamentId, organizerToken: token } }),
  );
}

export function AddTournament({ season, onChange }: Props) {
  const [choice, setChoice] = useState<string>();
  const [link, setLink] = useState("");
  const own = organizerPasses().filter((pass) => season.tournaments.every(({ id }) => id !== pass.tournamentId));
  const options: [string, string][] = own.map((pass) => [pass.tournamentId, pass.title]);
  const chosen = choice ?? options[0]?.[0] ?? "";
  const addLinked = () => {
    const [, tournamentId, organizerToken] = /#\/t\/(\w+)\/([\w-]+\.[\w.-]+)/.exec(link) ?? [];
    if (!tournamentId || !organizerToken)
      throw new Refusal({ reason: "NOT_ARBITER", message: "", metadata: { why: "not_its_organizer" } });
    return manage(season, { case: "addTournament", value: { tournamentId, organizerToken } });
  };
  const add = async () => {
    await (chosen ? addOwn(season, chosen) : addLinked());
    setChoice(undefined);
    setLink("");
    onChange();
  };
  return (
    <details>
      <summary>{st.addTournament}</summary>
      <ActionForm button={st.add} onAction={add}>
        {own.length > 0 && (
          <Select label={st.tournament} value={chosen} options={[...options, ["", st.anothers]]} onChange={setChoice} />
        )}
        {!chosen && <TextField label={st.organizersLink} maxLength={2000} value={link} onInput={setLink} />}
      </ActionForm>
    </details>
  );
}

export function Settings({ season, onChange }: Props) {
  const { title = "", bestResults, rankPoints = [], private: isPrivate = false } = season.settings ?? {};
  const [form, setForm] = useState({
    title,
    isPrivate,
    best: String(bestResults || ""),
    points: rankPoints.join(", "),
  });
  const set = (change: Partial<typeof form>) => setForm({ ...form, ...change });
  const save = async () => {
    const points = (form.points.match(/\d+/g) ?? []).map(Number);
    const value = { title: form.title, private: form.isPrivate, bestResults: Number(form.best), rankPoints: points };
    await manage(season, { case: "setSettings", value });
    notify(tt.saved);
    onChange();
  };
  const remove = async () => {
    await manage(season, { case: "delete", value: {} });
    location.replace(tournamentLink(season.organizerTournamentId));
  };
  return (
    <section class="card stack">
      <details>
        <summary>{st.settings}</summary>
        <ActionForm button={st.save} onAction={save}>
          <TextField label={tt.title} maxLength={TITLE_CHARS} value={form.title} onInput={(title) => set({ title })} />
          <NumberField
            label={st.bestResults}
            min={1}
            max={MAX_TOURNAMENTS}
            placeholder={st.all}
            value={form.best}
            onInput={(best) => set({ best })}
          />
          <label class="field">
            <span>{st.rankPoints}</span>
            <input
              pattern="\s*(\d{1,4}[,;\s]+)*\d{0,4}"
              placeholder={tt.automatic}
              value={form.points}
              onInput={(event) => set({ points: event.currentTarget.value })}
            />
          </label>
          <Check
            label={tt.private}
            hint={st.privateHint}
            checked={form.isPrivate}
            onChange={(isPrivate) => set({ isPrivate })}
          />
        </ActionForm>
        <div class="row season-delete">
          <Confirm label={st.delete} question={st.deleteAsk(title)} onAction={remove} />
        </div>
      </details>
    </section>
  );
}
