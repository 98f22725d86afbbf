/** Small values in tables and facts. A link is plain text for a key that may not open its page. */

import { GameStatus, type Player, type PlayerRecord, type Sanction } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { gameNamed } from "../../games";
import { shownName, t } from "../../i18n";
import { TIME_FORMATS } from "../format";
import { filteredLink, link } from "../route";
import { may, type Scope } from "../session";
import { texts } from "../texts";

const MAX_NAMED = 6;

type Named = Pick<Player, "id" | "name" | "bot">;
type Tone = "" | "good" | "warning" | "bad";

export function Tag({ tone = "", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Time({ ms, format = "dateTime" }: { ms: bigint; format?: keyof typeof TIME_FORMATS }) {
  if (!ms) return null;
  const date = new Date(Number(ms));
  return (
    <time dateTime={date.toISOString()} title={TIME_FORMATS.full.format(date)}>
      {TIME_FORMATS[format].format(date)}
    </time>
  );
}

export function ScopedLink({ scope, to, children }: { scope: Scope; to: string; children: ComponentChildren }) {
  return may(scope) ? <a href={to}>{children}</a> : <span>{children}</span>;
}

export function PlayerLink({ player }: { player: Named | undefined }) {
  if (!player) return null;
  return (
    <span class="player">
      <ScopedLink scope="moderation" to={link("players", player.id)}>
        <bdi>{shownName(player)}</bdi>
      </ScopedLink>
      {player.bot && <Tag>{t.bot}</Tag>}
    </span>
  );
}

export function PlayerLinks({ players, all }: { players: Named[]; all?: boolean }) {
  const named = all ? players : players.slice(0, MAX_NAMED);
  return (
    <span class="players">
      {named.map((player) => (
        <PlayerLink key={player.id} player={player} />
      ))}
      {players.length > named.length && <span class="muted">+{players.length - named.length}</span>}
    </span>
  );
}

export function RoomLink({ id, code }: { id: string; code?: string | undefined }) {
  return (
    <ScopedLink scope="moderation" to={link("rooms", id)}>
      <code>{code || id}</code>
    </ScopedLink>
  );
}

export function GameLink({ id }: { id: string }) {
  return (
    <ScopedLink scope="games" to={link("games", id)}>
      <code>{id}</code>
    </ScopedLink>
  );
}

/** Leads to what the audit trail holds about a target. */
export function AuditButton({ targetId }: { targetId: string }) {
  if (!may("audit")) return null;
  return (
    <a class="button" href={filteredLink("audit", { target: targetId })}>
      {texts.audit.title}
    </a>
  );
}

export function gameTitle(name: string | undefined): string {
  const game = gameNamed(name);
  return game?.shortTitle ?? game?.title ?? name ?? "";
}

export function GameStatusTag({ status }: { status: GameStatus | undefined }) {
  const tone = status === GameStatus.PLAYING ? "good" : status === GameStatus.ENDED ? "" : "warning";
  return status ? <Tag tone={tone}>{texts.games.statuses[status]}</Tag> : null;
}

export function SanctionTags({ record }: { record: PlayerRecord | undefined }) {
  return (
    <>
      {record?.ban && <Tag tone="bad">{texts.players.banned}</Tag>}
      {record?.mute && <Tag tone="warning">{texts.players.muted}</Tag>}
    </>
  );
}

/** How long a ban or a mute lasts, and why. */
export function SanctionText({ sanction }: { sanction: Sanction }) {
  const until = TIME_FORMATS.dateTime.format(Number(sanction.untilMs));
  return (
    <>
      {sanction.untilMs ? texts.players.until(until) : texts.players.forGood}
      {sanction.sourcePlayerId && (
        <small class="under">
          <a href={link("players", sanction.sourcePlayerId)}>{texts.players.sourceOfBan}</a>
        </small>
      )}
      {sanction.reason && (
        <small class="under">
          <bdi>{sanction.reason}</bdi>
        </small>
      )}
    </>
  );
}
