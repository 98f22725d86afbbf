/** Renaming and removing entrants, teams and clubs. */

import type { Entrant, Tournament } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { language, t } from "../../i18n";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/Icon";
import { type ActionKind, activeCompetitors, hasStarted, useTournament } from "../context";
import { ActionForm, NAME_CHARS, TextField } from "../forms";
import { tt } from "../texts";

const CLUB_CHARS = 80;
const byName = new Intl.Collator(language, { numeric: true }).compare;

function hasPlayed({ rounds }: Tournament, { playerId }: Entrant): boolean {
  const games = rounds.flatMap((round) => round.tables).flatMap((table) => table.games);
  return games.some((game) => game.lineups.some((side) => side.playerIds.includes(playerId)));
}

function teamHasPlayed({ rounds }: Tournament, team: number): boolean {
  return rounds.filter(hasStarted).some((round) => round.tables.some((table) => table.competitors.includes(team)));
}

export function RemoveEntrant({ entrant }: { entrant: Entrant }) {
  const { tournament, manage } = useTournament();
  if (hasPlayed(tournament, entrant)) return null;
  return (
    <Confirm
      label={tt.desk.remove}
      question={tt.desk.removeAsk(entrant.name)}
      onAction={() => manage({ case: "removePlayerId", value: entrant.playerId })}
    />
  );
}

export function EditEntrant({ entrant, onDone }: { entrant: Entrant; onDone: () => void }) {
  const { manage } = useTournament();
  const { playerId } = entrant;
  const [name, setName] = useState(entrant.name);
  const [club, setClub] = useState(entrant.club);
  const save = async () => {
    if (name !== entrant.name) await manage({ case: "rename", value: { playerId, name } });
    if (club !== entrant.club) await manage({ case: "setClub", value: { playerId, club } });
    onDone();
  };
  return (
    <ActionForm button={tt.desk.save} onAction={save}>
      {!entrant.platformUser && (
        <>
          <p>{tt.desk.renameHint}</p>
          <TextField label={tt.name} maxLength={NAME_CHARS} value={name} onInput={setName} />
        </>
      )}
      <label class="field">
        <span>{tt.desk.club}</span>
        <input maxLength={CLUB_CHARS} value={club} onInput={(event) => setClub(event.currentTarget.value)} />
      </label>
    </ActionForm>
  );
}

interface Group {
  name: string;
  maxLength: number;
  renamed: (name: string) => ActionKind;
  removed?: ActionKind | undefined;
}

/** The roster's teams and clubs. */
export function Groups() {
  const { tournament, hasTeams, nameOf } = useTournament();
  const teams = (hasTeams ? activeCompetitors(tournament) : []).map(
    (competitor): Group => ({
      name: nameOf(competitor),
      maxLength: NAME_CHARS,
      renamed: (name) => ({ case: "renameTeam", value: { competitor, name } }),
      removed: teamHasPlayed(tournament, competitor) ? undefined : { case: "removeCompetitor", value: competitor },
    }),
  );
  const clubs = [...new Set(tournament.entrants.map((each) => each.club))].filter(Boolean).map(
    (club): Group => ({
      name: club,
      maxLength: CLUB_CHARS,
      renamed: (name) => ({ case: "renameClub", value: { club, name } }),
    }),
  );
  return (
    <>
      <GroupList title={tt.desk.teams} groups={teams} />
      <GroupList title={tt.desk.clubs} groups={clubs} />
    </>
  );
}

function GroupList({ title, groups }: { title: string; groups: Group[] }) {
  const [open, setOpen] = useState<Group>();
  if (groups.length === 0) return null;
  return (
    <section class="card stack" aria-label={title}>
      <h2>{title}</h2>
      <ul class="people entrants">
        {[...groups]
          .sort((a, b) => byName(a.name, b.name))
          .map((group) => (
            <li key={group.name}>
              <span class="grow">
                <bdi class="name">{group.name}</bdi>
              </span>
              <IconButton icon="more" label={t.manage(group.name)} onClick={() => setOpen(group)} />
            </li>
          ))}
      </ul>
      {open && <EditGroup group={open} onClose={() => setOpen(undefined)} />}
    </section>
  );
}

function EditGroup({ group, onClose }: { group: Group; onClose: () => void }) {
  const { manage } = useTournament();
  const [name, setName] = useState(group.name);
  const { removed } = group;
  return (
    <Dialog title={group.name} onClose={onClose}>
      <ActionForm button={tt.desk.save} onAction={() => manage(group.renamed(name)).then(onClose)}>
        <TextField label={tt.name} maxLength={group.maxLength} value={name} onInput={setName} />
      </ActionForm>
      {removed && (
        <Confirm
          label={tt.desk.remove}
          question={tt.desk.removeTeamAsk(group.name)}
          onAction={() => manage(removed).then(onClose)}
        />
      )}
    </Dialog>
  );
}
