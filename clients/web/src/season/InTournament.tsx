/** What a tournament's pages show of its season. */

import { type Season, TournamentStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { useTournament } from "../tournament/context";
import { ActionForm, TextField } from "../tournament/forms";
import { tt } from "../tournament/texts";
import { Action } from "../ui/Action";
import { Confirm } from "../ui/Confirm";
import { Select } from "../ui/Form";
import { notify } from "../ui/Notices";
import { addOwn, TITLE_CHARS } from "./Managing";
import { asOrganizer, organizerPasses } from "./reading";
import { st } from "./texts";

// The link and the card are far apart on the page, and the card's changes must reach both.
const changes = new EventTarget();
const changed = () => void changes.dispatchEvent(new Event("change"));

function asking(tournamentId: string) {
  return { which: { case: "tournamentId", value: tournamentId }, pageSize: 1 } as const;
}

/** The tournament's season, or null if it has none. It is undefined while unknown, or closed to this reader. */
function useItsSeason(): Season | null | undefined {
  const { follower } = useTournament();
  const [season, setSeason] = useState<Season | null>();
  useEffect(() => {
    const load = () =>
      follower
        .read((client) => client.seasons.getSeason(asking(follower.id)))
        .then(
          (found) => setSeason(found.season ?? null),
          () => setSeason(undefined),
        );
    void load();
    changes.addEventListener("change", load);
    return () => changes.removeEventListener("change", load);
  }, [follower]);
  return season;
}

export function SeasonLink() {
  const [{ link }, season] = [useTournament(), useItsSeason()];
  if (!season) return null;
  return (
    <a class="season-link" href={link("season")}>
      {st.season}: <bdi>{season.settings?.title}</bdi>
    </a>
  );
}

/** The card under Setup, where the organizer starts a season or joins one. */
export function SeasonCard() {
  const [{ follower, tournament, link }, season] = [useTournament(), useItsSeason()];
  const isOrganizer = follower.arbiter?.pass.role === "organizer";
  if (season === undefined || !(season || isOrganizer)) return null;
  const enterPlayers = async () => {
    let [text, pageToken] = ["", ""];
    do {
      const asked = { which: asking(follower.id).which, format: "roster", pageToken };
      const page = await follower.read((client) => client.seasons.exportSeason(asked));
      [text, pageToken] = [text + page.text, page.nextPageToken];
    } while (pageToken);
    const roster = new TextEncoder().encode(text);
    const answer = await follower.read((client) =>
      client.tournaments.addEntrants({ tournamentId: follower.id, roster }),
    );
    follower.accept(answer.tournament);
    notify(tt.added((answer.tournament?.entrants.length ?? 0) - tournament.entrants.length));
  };
  const leave = async () => {
    const action = { case: "removeTournamentId", value: follower.id } as const;
    await follower.read((client) => client.seasons.manageSeason({ seasonId: season?.id ?? "", action }));
    changed();
  };
  return (
    <section class="card stack">
      <h2>{st.season}</h2>
      {season ? (
        <>
          <a class="name" href={link("season")}>
            <bdi>{season.settings?.title}</bdi>
          </a>
          <div class="row">
            {tournament.status === TournamentStatus.OPEN && season.playerCount > tournament.entrants.length && (
              <Action onAction={enterPlayers}>{st.enterPlayers}</Action>
            )}
            {isOrganizer && (
              <Confirm label={st.takeOut} question={st.takeOutAsk(tournament.settings?.title ?? "")} onAction={leave} />
            )}
          </div>
        </>
      ) : (
        <Join />
      )}
    </section>
  );
}

/** The seasons that this browser runs. Each is found by way of the tournament whose organizer made it. */
async function ownSeasons(): Promise<Season[]> {
  const found: Season[] = [];
  for (const { tournamentId } of organizerPasses()) {
    const answer = await asOrganizer(tournamentId, (client) => client.seasons.getSeason(asking(tournamentId))).catch(
      () => undefined, // A pass may have been revoked.
    );
    if (answer?.season?.organizerTournamentId === tournamentId) found.push(answer.season);
  }
  return found;
}

function Join() {
  const { follower, settings } = useTournament();
  const [seasons, setSeasons] = useState<Season[]>();
  const [choice, setChoice] = useState<string>();
  const [title, setTitle] = useState("");
  useEffect(() => void ownSeasons().then(setSeasons), []);
  if (!seasons) return <p>{st.pitch}</p>;
  const chosen = seasons.find(({ id }) => id === (choice ?? seasons[0]?.id));
  const options = seasons.map(({ id, settings }): [string, string] => [id, settings?.title ?? ""]);
  const asked = { tournamentId: follower.id, settings: { title, private: !!settings.room?.private } };
  const submit = () =>
    (chosen ? addOwn(chosen, follower.id) : follower.read((client) => client.seasons.createSeason(asked))).then(
      changed,
    );
  return (
    <ActionForm button={chosen ? st.addToSeason : st.start} onAction={submit}>
      <p>{st.pitch}</p>
      {seasons.length > 0 && (
        <Select
          label={st.yourSeasons}
          value={chosen?.id ?? ""}
          options={[...options, ["", st.newSeason]]}
          onChange={setChoice}
        />
      )}
      {!chosen && <TextField label={st.title} maxLength={TITLE_CHARS} value={title} onInput={setTitle} />}
    </ActionForm>
  );
}
