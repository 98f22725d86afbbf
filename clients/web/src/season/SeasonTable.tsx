import type { Season, SeasonEntry, SeasonStanding } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { numberFormat } from "../format";
import { language, shownName } from "../i18n";
import { tournamentLink } from "../route";
import { ActionForm } from "../tournament/forms";
import { tt } from "../tournament/texts";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Form";
import { keyOf, manage, runs } from "./reading";
import { st } from "./texts";

const MAX_TOURNAMENT_COLUMNS = 8;
const LINES_AT_FIRST = 200;
const figure = numberFormat(1);
const byName = new Intl.Collator(language, { numeric: true }).compare;

interface Props {
  season: Season;
  standings: SeasonStanding[];
  onChange: () => void;
}

export function SeasonTable({ teams, ...props }: Props & { teams: boolean }) {
  const { season, standings } = props;
  const [openKey, setOpenKey] = useState<string>();
  const [count, setCount] = useState(LINES_AT_FIRST);
  const open = standings.find((line) => keyOf(line) === openKey);
  const columns = [...season.tournaments.entries()].slice(-MAX_TOURNAMENT_COLUMNS);
  const isOrganizer = !teams && runs(season);
  if (standings.length === 0) return <p>{tt.nobodyYet}</p>;
  return (
    <>
      {isOrganizer && <p class="note">{st.matchHint}</p>}
      <table class="figures season-table" aria-label={tt.tabs.standings}>
        <thead>
          <tr>
            <th scope="col">#</th>
            <th scope="col" class="who">
              {teams ? tt.team : tt.name}
            </th>
            {columns.map(([index, { id, title }]) => (
              <th key={id} scope="col" class="wide-only">
                <abbr title={title}>{st.short(index + 1)}</abbr>
              </th>
            ))}
            <th scope="col">{st.points}</th>
            {!teams && <th scope="col">{st.rating}</th>}
          </tr>
        </thead>
        <tbody>
          {standings.slice(0, count).map((line) => (
            <tr key={keyOf(line)}>
              <td class={line.rank === 1 ? "leader" : ""}>{line.rank || "–"}</td>
              <th scope="row" class="who">
                <button type="button" onClick={() => setOpenKey(keyOf(line))}>
                  <bdi>{shownName(line)}</bdi>
                </button>{" "}
                {isOrganizer && line.doubtful && <span class="tag gold">{st.check}</span>}
                {line.club && (
                  <small>
                    <bdi>{line.club}</bdi>
                  </small>
                )}
              </th>
              {columns.map(([index, { id }]) => (
                <td key={id} class="wide-only">
                  <Points entry={line.entries.find((entry) => entry.tournamentIndex === index && entry.rank)} />
                </td>
              ))}
              <td>
                <b>{figure(line.points)}</b>
              </td>
              {!teams && <td>{line.games ? figure(line.rating) : "–"}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {standings.length > count && (
        <button type="button" class="button" onClick={() => setCount(count + LINES_AT_FIRST)}>
          {st.more}
        </button>
      )}
      {open && <Results {...props} line={open} mayMatch={isOrganizer} onClose={() => setOpenKey(undefined)} />}
    </>
  );
}

function Points({ entry }: { entry: SeasonEntry | undefined }) {
  if (!entry) return null;
  return entry.dropped ? <s title={st.dropped}>{figure(entry.points)}</s> : <span>{figure(entry.points)}</span>;
}

function labelOf(person: { name: string; club: string }): string {
  return [shownName(person), person.club].filter(Boolean).join(" · ");
}

/** One line's results, tournament by tournament. Here the organizer mends a wrong match. */
function Results(props: Props & { line: SeasonStanding; mayMatch: boolean; onClose: () => void }) {
  const { season, line, mayMatch, onClose } = props;
  return (
    <Dialog title={shownName(line)} onClose={onClose}>
      {line.games > 0 && <p>{st.record(figure(line.rating), line.games, line.wins)}</p>}
      {mayMatch && line.doubtful && <p class="note">{st.doubtful}</p>}
      <ul class="season-results">
        {line.entries.map((entry) => {
          const { id = "", title } = season.tournaments[entry.tournamentIndex] ?? {};
          return (
            <li key={`${id} ${entry.playerId}`} class="stack">
              <div class="row">
                <span class="grow">
                  <a class="name" href={tournamentLink(id)}>
                    <bdi>{title}</bdi>
                  </a>
                  <small>
                    <bdi>{labelOf(entry)}</bdi>
                  </small>
                </span>
                {entry.rank ? (
                  <b>
                    {tt.place(entry.rank)} · <Points entry={entry} />
                  </b>
                ) : (
                  <small>{st.noResult}</small>
                )}
              </div>
              {mayMatch && !line.platformUser && <Match {...props} entry={entry} />}
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}

function Match(props: Props & { line: SeasonStanding; entry: SeasonEntry; onClose: () => void }) {
  const { season, standings, line, entry, onChange, onClose } = props;
  const [isOpen, setIsOpen] = useState(false);
  const [chosen, setChosen] = useState("");
  const isFree = (other: SeasonStanding) =>
    other.entries.every((each) => each.tournamentIndex !== entry.tournamentIndex);
  const others = isOpen ? standings.filter((other) => !other.platformUser && isFree(other)) : [];
  const options = others.map((other): [string, string] => [other.playerId, labelOf(other)]);
  options.sort(([, a], [, b]) => byName(a, b));
  const match = async (to: { case: "sameAsPlayerId"; value: string } | { case: "apart"; value: true } | undefined) => {
    await manage(season, { case: "match", value: { playerId: entry.playerId, to: to ?? { case: undefined } } });
    onChange();
    onClose();
  };
  const hasCompany = line.entries.length > 1;
  return (
    <details onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{st.whoIsThis}</summary>
      <div class="stack">
        {options.length > 0 && (
          <ActionForm
            button={st.merge}
            onAction={() => match({ case: "sameAsPlayerId", value: chosen || (options[0]?.[0] ?? "") })}
          >
            <Select
              label={st.sameAs}
              value={chosen || (options[0]?.[0] ?? "")}
              options={options}
              onChange={setChosen}
            />
          </ActionForm>
        )}
        <div class="row">
          {hasCompany && line.doubtful && (
            <Action onAction={() => match({ case: "sameAsPlayerId", value: line.playerId })}>{st.isRight}</Action>
          )}
          {(hasCompany || line.doubtful) && (
            <Action onAction={() => match({ case: "apart", value: true })}>{st.apart}</Action>
          )}
          {entry.setByOrganizer && <Action onAction={() => match(undefined)}>{st.byName}</Action>}
        </div>
        {options.length === 0 && !hasCompany && <small>{st.nobodyElse}</small>}
      </div>
    </details>
  );
}
