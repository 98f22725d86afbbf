import { TournamentFormat } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { playerMay } from "../access/rights";
import { texts as broadcastTexts } from "../broadcast/texts";
import { minutes } from "../format";
import { ALL_GAMES, GAMES } from "../games";
import type { Game, SettingsOf } from "../games/definition";
import { gameOption, settingsFor } from "../games/presets";
import { t } from "../i18n";
import { asReader, isPlatformUser, keepPass, ownName, passes, playAs } from "../identity";
import type { Destination } from "../importing/words/kept";
import { withDeck } from "../importing/words/withDeck";
import { tournamentLink } from "../route";
import { server } from "../server";
import { Check, numberOptions, Select } from "../ui/Form";
import { Shell } from "../ui/Shell";
import { LengthFields } from "./arbiter/Setup";
import { ActionForm, NAME_CHARS, TextField } from "./forms";
import { tt } from "./texts";
import { Words } from "./Words";

const TITLE_CHARS = 80;
const FORMATS = [TournamentFormat.SWISS, TournamentFormat.ROTATION, TournamentFormat.KNOCKOUT];
const TOURNAMENT_GAMES = ALL_GAMES.filter((game) => GAMES[game].tournament);

/** The choices that start afresh when another game is picked. */
function defaultsFor(game: Game) {
  const { tableSize, teamSize, defaults = {} } = GAMES[game].tournament ?? {};
  return {
    game,
    gameSettings: defaults as Partial<SettingsOf<Game>>,
    deck: settingsFor(game).deck,
    tableSize: String(tableSize?.initial ?? 0),
    teamSize: String(teamSize?.initial ?? 0),
  };
}

const DEFAULTS = {
  ...defaultsFor(TOURNAMENT_GAMES[0] as Game),
  title: "",
  format: String(TournamentFormat.SWISS),
  rounds: "",
  cut: "",
  waitMs: "300000",
  checkIn: false,
  private: false,
  noSpectators: false,
  broadcastBehind: false,
};
type Choices = typeof DEFAULTS;

/** A list is imported before there is a tournament, and perhaps before the organizer has given a name. */
function destinationFor(game: Game): Destination {
  return { game: GAMES[game].name, call: asReader };
}

async function create(name: string, choices: Choices): Promise<void> {
  const format = Number(choices.format);
  const settings = {
    title: choices.title,
    room: {
      game: settingsFor(choices.game, choices.gameSettings).game,
      private: choices.private,
      noSpectators: choices.noSpectators,
      table: { noShowMs: Number(choices.waitMs) },
    },
    format,
    tableSize: Number(choices.tableSize),
    teamSize: Number(choices.teamSize),
    checkIn: choices.checkIn,
    broadcastBehind: choices.broadcastBehind,
    ...(format !== TournamentFormat.KNOCKOUT && { rounds: Number(choices.rounds), cut: Number(choices.cut) }),
  };
  const { tournament, organizerToken } = await withDeck(choices.deck, destinationFor(choices.game), (deck) =>
    playAs(name, (client) =>
      client.tournaments.createTournament({
        settings: { ...settings, room: { ...settings.room, deck } },
        secretDeck: deck.startsWith("sha256:"),
      }),
    ),
  );
  const tournamentId = tournament?.id ?? "";
  keepPass({ tournamentId, role: "organizer", token: organizerToken, title: choices.title, name });
  location.assign(tournamentLink(tournamentId));
}

export function Create() {
  const [name, setName] = useState(ownName());
  const [choices, setChoices] = useState(DEFAULTS);
  const [hasOpened, setHasOpened] = useState(false);
  const set = (change: Partial<Choices>) => setChoices((was) => ({ ...was, ...change }));
  const mayCreate = isPlatformUser()
    ? playerMay("createTournaments")
    : !(server.guestsOff || server.guestTournamentsOff);
  return (
    <Shell title={t.tournaments} subtitle={tt.pitch}>
      <div class="two-cards">
        <MyTournaments />
        <section class="card stack">
          <h2>{tt.newTournament}</h2>
          {mayCreate ? (
            <ActionForm button={tt.create} onAction={() => create(name.trim(), choices)}>
              <TextField
                label={tt.title}
                maxLength={TITLE_CHARS}
                value={choices.title}
                onInput={(title) => set({ title })}
              />
              {!isPlatformUser() && (
                <TextField label={t.yourName} maxLength={NAME_CHARS} value={name} onInput={setName} />
              )}
              <div class="fields">
                <Select
                  label={t.game}
                  value={choices.game}
                  options={TOURNAMENT_GAMES.map(gameOption)}
                  onChange={(game) => set(defaultsFor(game as Game))}
                />
                <Select
                  label={tt.format}
                  value={choices.format}
                  options={numberOptions(FORMATS, (format) => tt.formats[format] ?? "")}
                  onChange={(format) => set({ format })}
                />
              </div>
              <small>{tt.formatHints[Number(choices.format)]}</small>
              <details onToggle={() => setHasOpened(true)}>
                <summary>{tt.moreOptions}</summary>
                {hasOpened && <Options choices={choices} set={set} />}
              </details>
            </ActionForm>
          ) : (
            <p>{isPlatformUser() ? t.reasons.NOT_PERMITTED : tt.notForGuests}</p>
          )}
        </section>
      </div>
    </Shell>
  );
}

function Options({ choices, set }: { choices: Choices; set: (change: Partial<Choices>) => void }) {
  const { tournament } = GAMES[choices.game];
  const { tableSize, teamSize, Fields } = tournament ?? {};
  const gameSettings = settingsFor(choices.game, choices.gameSettings).game?.game.value;
  const select = (label: string, key: keyof Choices, options: [string, string][]) => (
    <Select label={label} value={String(choices[key])} options={options} onChange={(value) => set({ [key]: value })} />
  );
  return (
    <div class="stack">
      <div class="fields">
        {choices.format !== String(TournamentFormat.KNOCKOUT) && <LengthFields length={choices} set={set} />}
        {select(teamSize ? tt.teamsAtTable : tt.playersAtTable, "tableSize", numberOptions(tableSize?.options ?? []))}
        {select(tt.wait, "waitMs", numberOptions([60_000, 120_000, 300_000, 600_000], minutes))}
        {teamSize && select(tt.teamSize, "teamSize", numberOptions(teamSize.options))}
        {Fields && gameSettings && (
          <Fields
            settings={gameSettings}
            set={(fields) => set({ gameSettings: { ...choices.gameSettings, ...fields } as Choices["gameSettings"] })}
          />
        )}
      </div>
      <Words
        game={choices.game}
        to={destinationFor(choices.game)}
        deck={choices.deck}
        onSelect={(deck) => set({ deck })}
        onImport={async (deck) => set({ deck })}
      />
      <Check
        label={tt.askCheckIn}
        hint={tt.askCheckInHint}
        checked={choices.checkIn}
        onChange={(checkIn) => set({ checkIn })}
      />
      <Check
        label={tt.private}
        hint={tt.privateHint}
        checked={choices.private}
        onChange={(on) => set({ private: on })}
      />
      <Check
        label={t.noSpectators}
        hint={tt.noSpectatorsHint}
        checked={choices.noSpectators}
        onChange={(noSpectators) => set({ noSpectators })}
      />
      {!choices.noSpectators && (
        <Check
          label={broadcastTexts.runBehind}
          hint={broadcastTexts.runBehindHint}
          checked={choices.broadcastBehind}
          onChange={(broadcastBehind) => set({ broadcastBehind })}
        />
      )}
    </div>
  );
}

function MyTournaments() {
  const held = passes();
  const titles = new Map(held.map((pass) => [pass.tournamentId, pass.title]));
  const rolesIn = (id: string) =>
    held.flatMap((pass) => (pass.tournamentId === id ? [`${pass.name} (${tt.roles[pass.role]})`] : []));
  if (held.length === 0) return null;
  return (
    <section class="card stack">
      <h2>{tt.yourTournaments}</h2>
      <ul class="people">
        {[...titles].map(([id, title]) => (
          <li key={id}>
            <span class="grow">
              <a class="name" href={tournamentLink(id)}>
                <bdi>{title}</bdi>
              </a>
              <small>{rolesIn(id).join(" · ")}</small>
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
