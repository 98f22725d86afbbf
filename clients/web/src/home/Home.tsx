import { type Client, type ListedRoom, type Room, RoomStatus, type Ticket } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { onlyRoom, playerMay, useKnown } from "../access/rights";
import { exitLabel, PLATFORM_EXIT } from "../embed/exit";
import { ALL_GAMES, GAMES } from "../games";
import type { Game } from "../games/definition";
import { settingsFor } from "../games/presets";
import { useAction, useRerender } from "../hooks";
import { language, sessionEnd, t } from "../i18n";
import {
  forgetPlatformUser,
  isNewName,
  isPlatformUser,
  isTokenBorrowed,
  mayPlay,
  ownName,
  playAs,
  player,
} from "../identity";
import { openTicket, Waiting } from "../match/Waiting";
import { startWithBots } from "../match/withBots";
import { joinByCode } from "../names/device";
import { GuestName } from "../names/GuestName";
import { problemWith } from "../names/NameForm";
import { brand } from "../page";
import { sendDepartures } from "../room/leaving/departures";
import { roomLink, tournamentLink } from "../route";
import { server } from "../server";
import { Action } from "../ui/Action";
import { Form } from "../ui/Form";
import { notify } from "../ui/Notices";
import { Logo } from "../ui/Symbols";
import { LanguagePicker } from "./Fields";
import { HowTo } from "./HowTo";
import { listedRooms, PublicRooms } from "./PublicRooms";

export function Home() {
  const [name, setName] = useState(ownName());
  const [code, setCode] = useState("");
  const [howTo, setHowTo] = useState<Game>();
  const [listed, setListed] = useState<ListedRoom[]>();
  const [ticket, setTicket] = useState<Ticket>();
  const [joining, run] = useAction();
  const rerender = useRerender();
  const nameInput = useRef<HTMLInputElement>(null);

  const { refusal } = useKnown(player.client);
  const mayCreate = !refusal && playerMay("createRooms");

  const named = async (work: (client: Client) => Promise<void>) => {
    const problem = isNewName(name.trim()) || !name.trim() ? problemWith(name) : "";
    // If a rename is refused, the old name comes back, so that the next tap goes through.
    if (!problem) return playAs(name.trim(), work).finally(() => setName(ownName() || name));
    nameInput.current?.focus();
    notify(problem);
  };
  const save = () => named(async () => rerender());
  const enter = (room: Room | undefined) => location.assign(roomLink(room?.code ?? ""));
  const create = (game: Game) =>
    named(async (client) => enter((await client.rooms.createRoom({ settings: settingsFor(game) })).room));
  const join = () => joining || run(() => named(async (client) => enter(await joinByCode(client, code))));
  const queue = (game: Game) =>
    named(async (client) => setTicket((await client.matches.joinQueue({ game: GAMES[game].name, language })).ticket));
  const playWithBots = (game: Game) => named(async (client) => enter(await startWithBots(client, game)));
  const browse = () => named(async (client) => setListed(await listedRooms(client)));
  // After a reload, the player goes back to their place in the quick match queue.
  useEffect(() => {
    if (player.client.token) void openTicket(player.client).then((own) => own?.waitingCount && setTicket(own));
  }, []);

  return (
    <main class="home">
      <header class="hero">
        <h1>
          <Logo />
        </h1>
        <p>
          {t.tagline} {!server.guestsOff && t.noAccount}
        </p>
      </header>
      {refusal ? (
        <section class="card stack">
          <h2>{sessionEnd(refusal)}</h2>
          <p>{t.howToReturn}</p>
          {!server.guestsOff && !isTokenBorrowed && (
            <button type="button" class="button" onClick={forgetPlatformUser}>
              {t.playAsGuest}
            </button>
          )}
        </section>
      ) : mayPlay() ? (
        <section class="card name-and-code">
          {isPlatformUser() ? (
            <PlatformUser />
          ) : (
            <GuestName name={name} onInput={setName} onSave={save} inputRef={nameInput} />
          )}
          {!onlyRoom() && (
            <Form class="join-form" onSubmit={join}>
              <label class="field">
                <span>{t.haveCode}</span>
                <input
                  class="code-input"
                  required
                  maxLength={12}
                  autoComplete="off"
                  autoCapitalize="characters"
                  spellcheck={false}
                  value={code}
                  onInput={(event) => setCode(event.currentTarget.value)}
                />
              </label>
              <button type="submit" class="button">
                {t.join}
              </button>
            </Form>
          )}
        </section>
      ) : (
        <section class="card stack">
          <h2>{t.noGuests}</h2>
          <p>{t.howToEnter}</p>
        </section>
      )}
      <MyRooms />
      <div class="boxes">
        {ALL_GAMES.map((game) => {
          const { title, texts, Cover, quickMatch, botCount } = GAMES[game];
          return (
            <section key={game} class="card box" aria-label={title}>
              {Cover && <Cover />}
              <h2>{title}</h2>
              <p>{texts.pitch}</p>
              <p class="muted">{texts.playerRange}</p>
              <div class="row">
                {mayCreate && (
                  <Action class="primary" onAction={() => create(game)}>
                    {t.createRoom}
                  </Action>
                )}
                <button type="button" class="button" onClick={() => setHowTo(game)}>
                  {t.howToPlay}
                </button>
              </div>
              {mayCreate && (quickMatch || !!botCount) && (
                <div class="row quick-start">
                  {quickMatch && <Action onAction={() => queue(game)}>{t.quickMatch}</Action>}
                  {!!botCount && <Action onAction={() => playWithBots(game)}>{t.playWithBots}</Action>}
                </div>
              )}
            </section>
          );
        })}
      </div>
      <footer>
        {(brand.returnUrl || isTokenBorrowed) && (
          <a class="button" href={PLATFORM_EXIT}>
            {exitLabel(PLATFORM_EXIT)}
          </a>
        )}
        {!refusal && playerMay("listRooms") && <Action onAction={browse}>{t.publicRooms}</Action>}
        <LanguagePicker />
        <nav class="row centred">
          <a href={tournamentLink()}>{t.tournaments}</a>
          <a href="#/leaderboard">{t.leaderboards}</a>
          <a href="#/replay">{t.openArchive}</a>
        </nav>
        <p>{t.notAffiliated}</p>
      </footer>
      {howTo && <HowTo game={GAMES[howTo]} onClose={() => setHowTo(undefined)} />}
      {ticket && <Waiting key={ticket.id} client={player.client} first={ticket} onEnd={() => setTicket(undefined)} />}
      {listed && <PublicRooms rooms={listed} onClose={() => setListed(undefined)} />}
    </main>
  );
}

function PlatformUser() {
  return (
    <div class="row">
      <bdi class="name grow">{t.playingAs(ownName())}</bdi>
      {!isTokenBorrowed && (
        <button type="button" class="button" onClick={forgetPlatformUser}>
          {t.notYou}
        </button>
      )}
    </div>
  );
}

function MyRooms() {
  const [rooms, setRooms] = useState<Room[]>([]);
  useEffect(() => {
    // These links are only a shortcut, so a failure just leaves them out.
    if (player.client.token)
      sendDepartures()
        .then(() => player.client.rooms.listMyRooms())
        .then(
          (page) => setRooms(page.rooms.filter((room) => !room.quickMatch || room.status !== RoomStatus.OPEN)),
          () => {},
        );
  }, []);
  if (rooms.length === 0) return null;
  return (
    <nav class="row my-rooms" aria-label={t.yourRooms}>
      {rooms.map((room) => (
        <a key={room.id} class="button" href={roomLink(room.code)}>
          {t.backTo(room.code)}
        </a>
      ))}
    </nav>
  );
}
