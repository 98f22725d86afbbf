import type { ChatMessage } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../i18n";
import { texts } from "../texts";
import { PlayerLink, Tag, Time } from "./values";

const AT_END_PX = 40;

interface Props {
  messages: ChatMessage[];
  /** The message to point out. */
  markedId?: bigint;
  actions?(message: ChatMessage): ComponentChildren;
}

/** Chat, oldest first. It follows new messages, unless the reader has scrolled back. */
export function Messages({ messages, markedId, actions }: Props) {
  const [log, isAtEnd] = [useRef<HTMLDivElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (isAtEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [messages.at(-1)?.id]);
  if (messages.length === 0) return <p class="empty">{t.noChat}</p>;
  return (
    <div
      ref={log}
      class="messages"
      role="log"
      aria-label={t.chat}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: This element scrolls, so the keyboard must reach it.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < AT_END_PX;
      }}
    >
      {messages.map((message) => (
        <div key={String(message.id)} class={message.id === markedId ? "entry marked" : "entry"}>
          <div class="grow">
            <p class="byline">
              <PlayerLink player={message.author} />
              <Time ms={message.atMs} format="time" />
              {message.spectatorsOnly && <Tag>{texts.rooms.spectatorsOnly}</Tag>}
              {message.withheld && <Tag tone="bad">{texts.takenDown}</Tag>}
            </p>
            <bdi class="said">{message.text}</bdi>
          </div>
          {actions?.(message)}
        </div>
      ))}
    </div>
  );
}
