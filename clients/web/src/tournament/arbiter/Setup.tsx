import { TournamentFormat } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { SetupCard } from "../../broadcast/SetupCard";
import { GAMES } from "../../games";
import { t } from "../../i18n";
import type { Destination } from "../../importing/words/kept";
import { withDeck } from "../../importing/words/withDeck";
import { SeasonCard } from "../../season/InTournament";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/Icon";
import { notify } from "../../ui/Notices";
import { useTournament } from "../context";
import type { PassClient } from "../follower";
import { ActionForm, FormError, NAME_CHARS, NumberField, TextField, useAttempt } from "../forms";
import { tt } from "../texts";
import { Words } from "../Words";
import { LinkBox, SpectatorsLinkBox, usePersonalLinks } from "./Links";

const MAX_ROUNDS = 32;
const MAX_ENTRANTS = 1024;

export function Setup() {
  const { follower, tournament, settings, mayManage } = useTournament();
  const { pass } = follower.arbiter as PassClient;
  const hasLength = settings.format !== TournamentFormat.KNOCKOUT && !tournament.rounds.some((round) => round.knockout);
  return (
    <div class="two-cards">
      <div class="stack">
        <section class="card stack">
          <h2>{tt.ownLink}</h2>
          <p>{tt.ownLinkHint}</p>
          {/* The link is folded away, because others may be able to see this screen. */}
          <details>
            <summary>{tt.showLink}</summary>
            <div class="stack">
              <LinkBox label={tt.ownLink} token={pass.token} />
              <Confirm label={tt.forget} question={tt.forgetAsk} onAction={async () => follower.forget(pass)} />
            </div>
          </details>
        </section>
        <Arbiters isOrganizer={mayManage && pass.role === "organizer"} />
        <SetupCard />
      </div>
      <div class="stack">
        {mayManage && <OwnDeck />}
        {mayManage && hasLength && <Length key={`${settings.rounds} ${settings.cut}`} />}
        <SeasonCard />
        <section class="card stack">
          <h2>{settings.room?.private ? tt.viewOnlyLink : tt.publicPage}</h2>
          <SpectatorsLinkBox label={settings.room?.private ? tt.viewOnlyLink : tt.publicPage} />
        </section>
      </div>
    </div>
  );
}

function OwnDeck() {
  const { follower, settings, manage } = useTournament();
  const { failure, attempt } = useAttempt();
  const game = settings.room?.game?.game.case;
  if (!game) return null;
  const to: Destination = { game: GAMES[game].name, call: (work) => follower.read(work) };
  const setDeck = (value: string) => manage({ case: "setDeck", value });
  return (
    <section class="card stack">
      <Words
        game={game}
        to={to}
        deck={settings.room?.deck ?? ""}
        ownDeck={settings.ownDeck}
        onSelect={(deck) => attempt(() => withDeck(deck, to, setDeck).then(() => notify(tt.saved)))}
        onImport={setDeck}
      />
      <FormError failure={failure} />
      <small>{tt.wordsHint}</small>
    </section>
  );
}

function Arbiters({ isOrganizer }: { isOrganizer: boolean }) {
  const { tournament, manage } = useTournament();
  const links = usePersonalLinks();
  const [name, setName] = useState("");
  const [openId, setOpenId] = useState("");
  const arbiters = tournament.arbiters.filter((arbiter) => !arbiter.revoked);
  const open = arbiters.find((arbiter) => arbiter.playerId === openId);
  return (
    <section class="card stack">
      <h2>{tt.arbiters}</h2>
      <ul class="people">
        {arbiters.map(({ playerId, name }, index) => (
          <li key={playerId}>
            <span class="grow">
              <bdi class="name">{name}</bdi>
              {index === 0 && <span class="tag gold">{tt.roles.organizer}</span>}
            </span>
            {isOrganizer && index > 0 && (
              <IconButton icon="link" label={t.manage(name)} onClick={() => setOpenId(playerId)} />
            )}
          </li>
        ))}
      </ul>
      {isOrganizer && (
        <ActionForm
          button={tt.addArbiter}
          onAction={() => manage({ case: "addArbiterName", value: name }).then(() => setName(""))}
        >
          <TextField label={tt.arbiterName} maxLength={NAME_CHARS} value={name} onInput={setName} />
        </ActionForm>
      )}
      {open && (
        <Dialog title={open.name} onClose={() => setOpenId("")}>
          {links.has(openId) && <LinkBox label={tt.linkOf(open.name)} token={links.get(openId)?.token} />}
          <Confirm
            label={tt.revoke}
            question={tt.revokeAsk(open.name)}
            onAction={() => manage({ case: "revokeArbiterPlayerId", value: openId })}
          />
        </Dialog>
      )}
    </section>
  );
}

interface Lengths {
  rounds: string;
  cut: string;
}

export function LengthFields({ length, set }: { length: Lengths; set: (change: Partial<Lengths>) => void }) {
  return (
    <>
      <NumberField
        label={tt.rounds}
        min={1}
        max={MAX_ROUNDS}
        placeholder={tt.automatic}
        value={length.rounds}
        onInput={(rounds) => set({ rounds })}
      />
      <NumberField
        label={tt.cut}
        min={0}
        max={MAX_ENTRANTS}
        placeholder={tt.noCut}
        value={length.cut}
        onInput={(cut) => set({ cut })}
      />
    </>
  );
}

function Length() {
  const { settings, manage } = useTournament();
  const [length, setLength] = useState({ rounds: String(settings.rounds || ""), cut: String(settings.cut || "") });
  const value = { rounds: Number(length.rounds), cut: Number(length.cut) };
  return (
    <section class="card stack">
      <h2>{tt.length}</h2>
      <ActionForm
        button={tt.saveLength}
        onAction={() => manage({ case: "setLength", value }).then(() => notify(tt.saved))}
      >
        <div class="fields">
          <LengthFields length={length} set={(change) => setLength({ ...length, ...change })} />
        </div>
      </ActionForm>
    </section>
  );
}
