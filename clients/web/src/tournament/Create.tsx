import { type DeckSummary, TournamentFormat } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { DECK_GAMES, deckOption, GAMES, type Game, settingsFor, TITLES } from "../games";
import { t } from "../i18n";
import { asReader, isPlatformUser, keepPass, ownName, passes, playAs } from "../identity";
import { minutes } from "../room/Countdown";
import { tournamentLink } from "../route";
import { server } from "../server";
import { Check, Select } from "../ui/Form";
import { report } from "../ui/Notices";
import { Shell } from "../ui/Shell";
import { Ask, NAME_CHARS, numbered, TextField } from "./parts";
import { LengthFields } from "./Setup";
import { tt } from "./texts";

const TITLE_CHARS = 80;
const FORMATS = [TournamentFormat.SWISS, TournamentFormat.ROTATION, TournamentFormat.KNOCKOUT];
const TABLE_SIZES = { pictomania: [3, 4, 5, 6], noLimite: [2, 3, 4] };

/** The choices that depend on the game. */
function usualFor(game: Game) {
  const [tableSize, deck] = [game === "pictomania" ? "4" : "2", settingsFor(game).deck];
  return { game, tableSize, deck, teamSize: "3", drawMs: "150000", lastSpace: "36", spoken: "typed" };
}

const USUAL = {
  ...usualFor("pictomania"),
  title: "",
  format: String(TournamentFormat.SWISS),
  rounds: "",
  cut: "",
  waitMs: "300000",
  checkIn: false,
  private: false,
};
type Choices = typeof USUAL;

async function create(name: string, choices: Choices): Promise<void> {
  const usual = settingsFor(choices.game);
  const { game } = usual.game ?? {};
  if (game?.case === "pictomania") game.value.drawMs = Number(choices.drawMs);
  if (game?.case === "noLimite")
    Object.assign(game.value, { lastSpace: Number(choices.lastSpace), spoken: choices.spoken === "spoken" });
  const format = Number(choices.format);
  const settings = {
    title: choices.title,
    room: {
      game: usual.game,
      deck: choices.deck,
      private: choices.private,
      table: { noShowMs: Number(choices.waitMs) },
    },
    format,
    tableSize: Number(choices.tableSize),
    teamSize: choices.game === "noLimite" ? Number(choices.teamSize) : 0,
    checkIn: choices.checkIn,
    ...(format !== TournamentFormat.KNOCKOUT && { rounds: Number(choices.rounds), cut: Number(choices.cut) }),
  };
  const { tournament, organizerToken } = await playAs(name, (client) =>
    client.tournaments.createTournament({ settings }),
  );
  const tournamentId = tournament?.id ?? "";
  keepPass({ tournamentId, role: "organizer", token: organizerToken, title: choices.title, name });
  location.assign(tournamentLink(tournamentId));
}

export function Create() {
  const [name, setName] = useState(ownName());
  const [choices, setChoices] = useState(USUAL);
  const [hasOpened, setHasOpened] = useState(false);
  const set = (change: Partial<Choices>) => setChoices((was) => ({ ...was, ...change }));
  const mayCreate = isPlatformUser() || !(server.guestsOff || server.guestTournamentsOff);
  return (
    <Shell title={t.tournaments} subtitle={tt.pitch}>
      <div class="two-cards">
        <Held />
        <section class="card stack">
          <h2>{tt.newTournament}</h2>
          {mayCreate ? (
            <Ask button={tt.create} does={() => create(name.trim(), choices)}>
              <TextField
                label={tt.title}
                most={TITLE_CHARS}
                value={choices.title}
                onInput={(title) => set({ title })}
              />
              {!isPlatformUser() && <TextField label={t.yourName} most={NAME_CHARS} value={name} onInput={setName} />}
              <div class="fields">
                <Select
                  label={t.game}
                  value={choices.game}
                  options={GAMES.map((each) => [each, TITLES[each].replace(/.*: /, "")])}
                  onChange={(game) => set(usualFor(game as Game))}
                />
                <Select
                  label={tt.format}
                  value={choices.format}
                  options={numbered(FORMATS, (format) => tt.formats[format] ?? "")}
                  onChange={(format) => set({ format })}
                />
              </div>
              <small>{tt.formatHints[Number(choices.format)]}</small>
              <details onToggle={() => setHasOpened(true)}>
                <summary>{tt.moreOptions}</summary>
                {hasOpened && <Options choices={choices} set={set} />}
              </details>
            </Ask>
          ) : (
            <p>{tt.notForGuests}</p>
          )}
        </section>
      </div>
    </Shell>
  );
}

function Options({ choices, set }: { choices: Choices; set: (change: Partial<Choices>) => void }) {
  const [decks, setDecks] = useState<DeckSummary[]>([]);
  useEffect(() => void asReader((client) => client.rooms.listDecks()).then((page) => setDecks(page.decks), report), []);
  const { game } = choices;
  const select = (label: string, key: keyof Choices, options: [string, string][]) => (
    <Select label={label} value={String(choices[key])} options={options} onChange={(value) => set({ [key]: value })} />
  );
  const ownDecks = decks.filter((deck) => deck.game === DECK_GAMES[game]);
  return (
    <div class="stack">
      <div class="fields">
        {choices.format !== String(TournamentFormat.KNOCKOUT) && <LengthFields length={choices} set={set} />}
        {select(tt.tableSize[game], "tableSize", numbered(TABLE_SIZES[game]))}
        {select(tt.wait, "waitMs", numbered([60_000, 120_000, 300_000, 600_000], minutes))}
        {select(t.words, "deck", ownDecks.map(deckOption))}
        {game === "pictomania" ? (
          select(t.drawingTime, "drawMs", numbered([60_000, 90_000, 150_000, 240_000], minutes))
        ) : (
          <>
            {select(tt.teamSize, "teamSize", numbered([2, 3, 4, 5, 6]))}
            {select(t.lastSpace, "lastSpace", numbered([12, 24, 36]))}
            {select(t.guessing, "spoken", [
              ["typed", t.typed],
              ["spoken", t.spoken],
            ])}
          </>
        )}
      </div>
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
    </div>
  );
}

function Held() {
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
