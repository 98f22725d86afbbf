import { useEffect, useRef } from "preact/hooks";
import { shownName, t } from "../i18n";
import { SendLine } from "../ui/Form";
import { useChannel } from "./context";

const CHAT_CHARS = 500;

export function Chat() {
  const live = useChannel();
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [live.chat]);
  const seat = live.view?.seat;
  const muted = seat !== undefined && !!live.table?.mutedSeats.includes(seat);
  return (
    <div class="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: This element scrolls, so the keyboard must reach it. */}
      <div ref={log} class="chat-log" role="log" aria-label={t.chat} tabIndex={0}>
        {live.chat.length === 0 && <p class="muted">{t.noChat}</p>}
        {live.chat.map((said) => (
          <p key={said.id}>
            <b>
              <bdi>{shownName(said.author)}</bdi>
            </b>{" "}
            <bdi>{said.text}</bdi>
          </p>
        ))}
      </div>
      <SendLine
        label={muted ? t.reasons.MUTED : t.saySomething}
        button={t.send}
        maxLength={CHAT_CHARS}
        disabled={muted}
        send={(text) => live.say(text)}
      />
    </div>
  );
}
