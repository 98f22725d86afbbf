import { type ChatMessage, GameStatus } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { permits } from "../access/rights";
import { language, t } from "../i18n";
import { type Author, useModeration } from "../moderation/context";
import { Flag, HiddenAuthors, Name } from "../moderation/Flag";
import { texts } from "../moderation/texts";
import type { NameOf } from "../names/shown";
import { readStored, writeStored } from "../storage";
import { SendLine } from "../ui/Form";
import { useChannel, useRoom } from "./context";

const CHAT_CHARS = 500;
const AT_END_PX = 24;
const TIME = new Intl.DateTimeFormat(language, { timeStyle: "short" });

function authorOf({ author }: ChatMessage, nameOf: NameOf): Author {
  return { id: author?.id ?? "", name: nameOf(author) };
}

/** The room's messages, without those of hidden players. */
function useShownChat(): ChatMessage[] {
  const { isHidden } = useModeration();
  return useChannel().chat.filter((said) => !isHidden(said.author?.id ?? ""));
}

/** How many messages have come since the chat was last on the screen. The tab remembers that through a reload. */
export function useUnreadCount(isOnScreen: boolean): number {
  const { roomId, chat } = useChannel();
  const shown = useShownChat();
  const [, readRoomId, readText = ""] = /^(\w+) (\d+)$/.exec(readStored("chat-read")) ?? [];
  const [readId, latestId] = [readRoomId === roomId ? BigInt(readText) : 0n, chat.at(-1)?.id ?? 0n];
  if (isOnScreen && latestId > readId) writeStored("chat-read", `${roomId} ${latestId}`);
  return isOnScreen ? 0 : shown.filter((said) => said.id > readId && !said.withheld).length;
}

export function Chat() {
  const live = useChannel();
  const { client, isArbiter, nameOfPlayer } = useRoom();
  const shown = useShownChat();
  const log = useRef<HTMLDivElement>(null);
  // New messages leave the log alone while it is scrolled back, so that a flag stays under the finger.
  const atEnd = useRef(true);
  const latest = shown.at(-1);
  useEffect(() => {
    if (atEnd.current || latest?.author?.id === live.playerId) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [latest?.id]);
  const noteScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < AT_END_PX;
  };
  const { table, view } = live;
  const running = !!table && table.status !== GameStatus.ENDED;
  const watches = running && view?.seat === undefined && !isArbiter;
  const mayChat = permits(client, "chat");
  const knowsWord = !!table?.mutedSeats.some((seat) => seat === view?.seat);
  const silence = knowsWord ? t.reasons.MUTED : watches && table.tournamentId ? t.noSpectatorsChat : "";
  return (
    <div class="chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: This element scrolls, so the keyboard must reach it. */}
      <div ref={log} class="chat-log" role="log" aria-label={t.chat} tabIndex={0} onScroll={noteScroll}>
        {live.chat.length === 0 && <p class="muted">{mayChat ? t.noChat : t.onlyReadChat}</p>}
        {shown.map((said) => (
          <Message key={said.id} said={said} />
        ))}
      </div>
      <HiddenAuthors authors={live.chat.map((said) => authorOf(said, nameOfPlayer))} />
      {mayChat && watches && !silence && <p class="note">{t.spectatorsChat}</p>}
      {mayChat && (
        <SendLine
          label={silence || t.saySomething}
          button={t.send}
          maxLength={CHAT_CHARS}
          disabled={!!silence}
          send={(text) => live.say(text)}
        />
      )}
    </div>
  );
}

function Message({ said }: { said: ChatMessage }) {
  const { roomId } = useChannel();
  const { nameOfPlayer } = useRoom();
  const [author, { text, withheld }, at] = [authorOf(said, nameOfPlayer), said, new Date(Number(said.atMs))];
  return (
    <p class="message">
      <span class="grow">
        <Name author={author} class="author" /> {said.spectatorsOnly && <span class="tag">{t.spectatorsOnly}</span>}{" "}
        {withheld ? <i class="muted">{texts.removed}</i> : <bdi>{text}</bdi>}
      </span>
      {/* A gateway of release 0.1.0 sends no time. */}
      {said.atMs > 0n && <time dateTime={at.toISOString()}>{TIME.format(at)}</time>}
      {!withheld && (
        <Flag subject={{ author, text, content: { case: "message", value: { roomId, messageId: said.id } } }} />
      )}
    </p>
  );
}
