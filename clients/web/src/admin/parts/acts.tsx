/** The acts that several pages offer. */

import { Client, type Content, ContentSchema, create, type Player, type PlayerRecord } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { shownName } from "../../i18n";
import type { Subject } from "../../moderation/context";
import { Select } from "../../ui/Form";
import { withUnit } from "../format";
import { api } from "../session";
import { texts } from "../texts";
import { Act, TextField } from "./Act";

const NAME_CHARS = 32;
const [HOUR_S, DAY_S] = [3600, 86_400];
const DURATIONS: [string, string][] = [
  [String(HOUR_S), withUnit(1, "hour")],
  ...[1, 7, 30, 365].map((days): [string, string] => [String(days * DAY_S), withUnit(days, "day")]),
  ["0", texts.players.forGood],
];
// The server answers UNAVAILABLE for as long as it is working through a long history.
const ERASE_FOR_MS = 600_000;

interface TakeDownProps {
  kind: Subject["content"] | Content["kind"];
  subject?: string;
  reason?: string | undefined;
  class?: string;
  onOpen?(): void;
}

export function TakeDown({ kind, ...props }: TakeDownProps) {
  const content = create(ContentSchema, { kind });
  const run = (reason: string) => api.moderation.takeDown({ content, reason });
  return <Act texts={texts.acts.takeDown} danger run={run} {...props} />;
}

/** Rename, mute and ban, or lift whichever is in force. */
export function Sanctions({ record, reason }: { record: PlayerRecord; reason?: string | undefined }) {
  const player = record.player as Player;
  const who = { case: "playerId", value: player.id } as const;
  const subject = shownName(player);
  const [name, setName] = useState("");
  const [duration, setDuration] = useState(String(DAY_S));
  const durationSeconds = Number(duration);
  const durationField = (
    <Select label={texts.players.duration} value={duration} options={DURATIONS} onChange={setDuration} />
  );
  const { moderation, platform } = api;
  return (
    <>
      <Act
        texts={texts.acts.rename}
        subject={subject}
        reason={reason}
        run={(reason) => moderation.renamePlayer({ who, name, reason }).then(() => setName(""))}
      >
        <TextField label={texts.players.newName} value={name} maxLength={NAME_CHARS} onInput={setName} />
      </Act>
      {record.mute ? (
        <Act
          key="unmute"
          texts={texts.acts.unmute}
          subject={subject}
          run={(reason) => moderation.unmutePlayer({ who, reason })}
        />
      ) : (
        <Act
          key="mute"
          texts={texts.acts.mute}
          subject={subject}
          reason={reason}
          reasonIsShown
          run={(reason) => moderation.mutePlayer({ who, durationSeconds, reason })}
        >
          {durationField}
        </Act>
      )}
      {/* A ban that came from another player's ends only with theirs. */}
      {record.ban && !record.ban.sourcePlayerId ? (
        <Act
          key="unban"
          texts={texts.acts.unban}
          subject={subject}
          run={(reason) => platform.unbanPlayer({ who, reason })}
        />
      ) : (
        <Act
          key="ban"
          texts={texts.acts.ban}
          subject={subject}
          reason={reason}
          reasonIsShown
          danger
          run={(reason) => platform.banPlayer({ who, durationSeconds, reason })}
        >
          {durationField}
        </Act>
      )}
    </>
  );
}

export function RevokeTokens({ player }: { player: Player }) {
  const revoke = (reason: string) => api.platform.revokeTokens({ who: { case: "playerId", value: player.id }, reason });
  return <Act texts={texts.acts.revoke} subject={shownName(player)} run={revoke} />;
}

export function Erase({ player }: { player: Player }) {
  const erase = (reason: string) =>
    new Client(api.url, { token: api.token, patienceMs: ERASE_FOR_MS }).platform.erasePlayer({
      who: { case: "playerId", value: player.id },
      reason,
    });
  return (
    <Act texts={texts.acts.erase} subject={shownName(player)} danger run={erase}>
      <label class="check">
        <input type="checkbox" required />
        <span>{texts.players.eraseCheck}</span>
      </label>
    </Act>
  );
}
