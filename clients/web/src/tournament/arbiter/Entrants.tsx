import { Attendance, type Entrant } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { language, t } from "../../i18n";
import { st } from "../../season/texts";
import { Action } from "../../ui/Action";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { numberOptions, Select } from "../../ui/Form";
import { IconButton } from "../../ui/Icon";
import { lazy } from "../../ui/lazy";
import { report } from "../../ui/Notices";
import { activeCompetitors, isOut, needsCheckIn, useTournament } from "../context";
import { ActionForm, NAME_CHARS, TextField } from "../forms";
import { tt } from "../texts";
import { EditEntrant, Groups, RemoveEntrant } from "./Corrections";
import { LinkBox, usePersonalLinks } from "./Links";

const Roster = lazy(async () => (await import("./Roster")).Roster);

const SEARCH_FROM = 12;
const byName = new Intl.Collator(language, { numeric: true }).compare;

function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export function Entrants() {
  const { tournament, hasTeams, mayManage, link, nameOf, manage } = useTournament();
  const [query, setQuery] = useState("");
  const [openId, setOpenId] = useState("");
  const { entrants } = tournament;
  const about = (entrant: Entrant) =>
    [hasTeams && nameOf(entrant.competitor), entrant.club].filter(Boolean).join(" · ");
  const shown = entrants
    .filter((entrant) => plain(`${entrant.name} ${about(entrant)}`).includes(plain(query.trim())))
    .sort((a, b) => byName(a.name, b.name));
  const open = entrants.find((entrant) => entrant.playerId === openId);
  const Details = open?.attendance === Attendance.REPLACED ? Replaced : Manage;
  return (
    <>
      {mayManage && <Roster />}
      {entrants.length > 0 && (
        <section class="card stack">
          <div class="row">
            <h2 class="grow">{tt.tabs.entrants}</h2>
            <a class="button" href={link("sheet")}>
              {tt.allLinks}
            </a>
          </div>
          {entrants.length >= SEARCH_FROM && (
            <input
              aria-label={tt.find}
              placeholder={tt.find}
              value={query}
              onInput={(event) => setQuery(event.currentTarget.value)}
            />
          )}
          <ul class="people entrants">
            {shown.map((entrant) => (
              <li key={entrant.playerId}>
                <span class="grow">
                  <bdi class="name">{entrant.name}</bdi>
                  {entrant.attendance !== Attendance.REGISTERED && (
                    <span class={entrant.attendance === Attendance.CHECKED_IN ? "tag good" : "tag"}>
                      {tt.attendances[entrant.attendance]}
                    </span>
                  )}
                  {about(entrant) && (
                    <small>
                      <bdi>{about(entrant)}</bdi>
                    </small>
                  )}
                </span>
                {mayManage && needsCheckIn(tournament, entrant) && (
                  <IconButton
                    icon="check"
                    label={`${tt.checkIn}: ${entrant.name}`}
                    onClick={() => manage(attendanceOf(entrant, Attendance.CHECKED_IN)).catch(report)}
                  />
                )}
                {mayManage && (
                  <IconButton icon="more" label={t.manage(entrant.name)} onClick={() => setOpenId(entrant.playerId)} />
                )}
              </li>
            ))}
          </ul>
        </section>
      )}
      {mayManage && <Groups />}
      {open && <Details entrant={open} onClose={() => setOpenId("")} />}
    </>
  );
}

function attendanceOf({ playerId }: Entrant, attendance: Attendance) {
  return { case: "setAttendance", value: { playerId, attendance } } as const;
}

function Manage({ entrant, onClose }: { entrant: Entrant; onClose: () => void }) {
  const { tournament, hasTeams, manage } = useTournament();
  const { playerId, attendance } = entrant;
  const { token, fullName } = usePersonalLinks().get(playerId) ?? {};
  const [name, setName] = useState("");
  const set = (to: Attendance) => () => manage(attendanceOf(entrant, to)).then(onClose);
  return (
    <Dialog title={entrant.name} onClose={onClose}>
      {fullName && (
        <p>
          <bdi>{fullName}</bdi>
        </p>
      )}
      {entrant.platformUser ? (
        <p>{st.entersAsUser}</p>
      ) : token ? (
        <LinkBox label={tt.linkOf(entrant.name)} token={token} />
      ) : (
        <div class="link-box" />
      )}
      <div class="row">
        {attendance === Attendance.CHECKED_IN ? (
          <Action onAction={set(Attendance.REGISTERED)}>{tt.undoCheckIn}</Action>
        ) : (
          <Action onAction={set(Attendance.CHECKED_IN)}>{isOut(entrant) ? tt.bringBack : tt.checkIn}</Action>
        )}
        {!isOut(entrant) && <Action onAction={set(Attendance.WITHDRAWN)}>{tt.withdraw}</Action>}
        {!entrant.platformUser && (
          <Confirm
            label={tt.reissue}
            question={tt.reissueAsk(entrant.name)}
            onAction={() => manage({ case: "reissueLinkPlayerId", value: playerId })}
          />
        )}
        <RemoveEntrant entrant={entrant} />
      </div>
      <details>
        <summary>{entrant.platformUser ? tt.desk.club : tt.desk.rename}</summary>
        <EditEntrant entrant={entrant} onDone={onClose} />
      </details>
      {hasTeams && activeCompetitors(tournament).length > 0 && (
        <details>
          <summary>{tt.changeTeam}</summary>
          <ChangeTeam entrant={entrant} onDone={onClose} />
        </details>
      )}
      <details>
        <summary>{tt.substitution}</summary>
        <ActionForm
          button={tt.substitute}
          onAction={() => manage({ case: "substitute", value: { playerId, name } }).then(onClose)}
        >
          <p>{tt.substituteHint(entrant.name)}</p>
          <TextField label={tt.substituteName} maxLength={NAME_CHARS} value={name} onInput={setName} />
        </ActionForm>
      </details>
    </Dialog>
  );
}

/** Someone whom a substitute has replaced still has a name in past games. */
function Replaced({ entrant, onClose }: { entrant: Entrant; onClose: () => void }) {
  return (
    <Dialog title={entrant.name} onClose={onClose}>
      <EditEntrant entrant={entrant} onDone={onClose} />
      <RemoveEntrant entrant={entrant} />
    </Dialog>
  );
}

function ChangeTeam({ entrant, onDone }: { entrant: Entrant; onDone: () => void }) {
  const { tournament, nameOf, manage } = useTournament();
  const teams = activeCompetitors(tournament);
  const [team, setTeam] = useState(String(entrant.competitor || teams[0]));
  const value = { playerId: entrant.playerId, competitor: Number(team) };
  return (
    <ActionForm button={t.confirm} onAction={() => manage({ case: "setTeam", value }).then(onDone)}>
      <Select label={tt.team} value={team} options={numberOptions(teams, nameOf)} onChange={setTeam} />
    </ActionForm>
  );
}
