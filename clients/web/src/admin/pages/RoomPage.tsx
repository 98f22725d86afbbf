import { type ChatMessage, type Member, type Room, RoomStatus } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { gameOf } from "../../games";
import { shownName, t } from "../../i18n";
import { isRoomId } from "../../route";
import { REFRESH_MS, useLoad } from "../loading";
import { Act } from "../parts/Act";
import { TakeDown } from "../parts/acts";
import { Messages } from "../parts/Messages";
import { Facts, Loaded, Page, Panel } from "../parts/Page";
import { AuditButton, GameLink, GameStatusTag, gameTitle, PlayerLink, Tag } from "../parts/values";
import { link } from "../route";
import { api, may } from "../session";
import { texts } from "../texts";
import { RoomTags } from "./Rooms";

const words = texts.rooms;

export function RoomPage({ idOrCode }: { idOrCode: string }) {
  const which = { case: isRoomId(idOrCode) ? "roomId" : "code", value: idOrCode } as const;
  const found = useLoad(() => api.moderation.inspectRoom({ which }), [idOrCode], REFRESH_MS.room);
  const room = found.value?.room;
  // A code stops working when its room closes, so the address takes the id instead.
  useEffect(() => void (room && room.id !== idOrCode && location.replace(link("rooms", room.id))), [room?.id]);
  return (
    <Page
      title={room?.code || words.one}
      back={[link("rooms"), words.title]}
      tags={room && <RoomTags room={room} />}
      actions={
        room && (
          <>
            <AuditButton targetId={room.id} />
            {room.gameId && may("games") && (
              <a class="button primary" href={link("games", room.gameId)}>
                {room.status === RoomStatus.PLAYING ? words.watch : words.replay}
              </a>
            )}
          </>
        )
      }
    >
      <Loaded from={found}>
        {({ table }) =>
          room?.id === idOrCode && (
            <div class="split">
              <Chat roomId={room.id} />
              <div class="stack">
                <Members room={room} />
                <div class="panel">
                  <Facts
                    facts={[
                      [texts.id, <code key="id">{room.id}</code>],
                      [t.game, gameTitle(gameOf(room.settings)?.name)],
                      [t.words, room.settings?.deck],
                      [
                        words.latestGame,
                        room.gameId && (
                          <span class="tags">
                            <GameLink id={room.gameId} />
                            <GameStatusTag status={table?.status} />
                          </span>
                        ),
                      ],
                      [words.tournament, room.tournamentId && <code>{room.tournamentId}</code>],
                    ]}
                  />
                </div>
              </div>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Members({ room }: { room: Room }) {
  const kick = ({ playerId }: Member, reason: string) =>
    api.moderation.kickPlayer({ roomId: room.id, playerId, reason });
  return (
    <Panel title={words.members}>
      {room.members.length === 0 && <p class="empty">{words.nobody}</p>}
      <ul>
        {room.members.map((member) => (
          <li key={member.playerId} class="entry">
            <span class="grow tags">
              <PlayerLink player={{ ...member, id: member.playerId }} />
              {member.playerId === (room.ownerPlayerId || room.hostPlayerId) && <Tag>{t.host}</Tag>}
              {member.playerId === room.hostPlayerId && room.ownerPlayerId && <Tag>{words.standIn}</Tag>}
              {member.waiting && <Tag>{words.waiting}</Tag>}
              {member.spectator && <Tag>{words.spectator}</Tag>}
              {member.away && <Tag tone="warning">{t.away}</Tag>}
            </span>
            {room.status !== RoomStatus.CLOSED && (
              <Act
                texts={texts.acts.kick}
                subject={shownName(member)}
                class="small"
                danger
                run={(reason) => kick(member, reason)}
              />
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Reads the whole chat each time, because an earlier message may have been taken down since. */
async function readChat(roomId: string): Promise<ChatMessage[]> {
  const messages: ChatMessage[] = [];
  let pageToken = "";
  do {
    const page = await api.chat.listChat({ roomId, pageToken });
    messages.push(...page.messages);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return messages;
}

function Chat({ roomId }: { roomId: string }) {
  const chat = useLoad(() => readChat(roomId), [roomId], REFRESH_MS.room);
  const takeDown = ({ id, text, withheld }: ChatMessage) =>
    !withheld && <TakeDown kind={{ case: "message", value: { roomId, messageId: id } }} subject={text} class="small" />;
  return (
    <Panel title={t.chat} actions={<small class="muted">{words.unseen}</small>}>
      <Loaded from={chat}>{(messages) => <Messages messages={messages} actions={takeDown} />}</Loaded>
    </Panel>
  );
}
