/** The names on a screen, with namesakes told apart. */

import { type ChatMessage, displayNames, type Player, type Room } from "@inktable/sdk";
import { shownName } from "../i18n";

type Person = Pick<Player, "id" | "name">;
export type NameOf = (person: Person | undefined) => string;

/** Gives the function that names any of these people. */
export function namesAmong(people: Person[]): NameOf {
  const names = displayNames(people);
  return (person) => shownName(person && { name: names.get(person.id) ?? person.name });
}

interface Named {
  /** The room, with the names that are shown in place of its members' own. */
  room: Room;
  nameOfPlayer: NameOf;
}

// Nearly every component asks on every render, so the answer is kept until the room, its players or its chat change.
const kept = new WeakMap<Player[], Named & { sources: unknown[] }>();

/** Those who have left still show in the game and the chat, so their names count as well as the members'. */
export function namesIn(room: Room, players: Player[], chat?: ChatMessage[]): Named {
  const sources = [room, chat];
  const known = kept.get(players);
  if (known?.sources.every((source, index) => source === sources[index])) return known;
  const nameOfPlayer = namesAmong([
    ...(chat ?? []).flatMap(({ author }) => author ?? []),
    ...players,
    ...room.members.map(({ playerId, name }) => ({ id: playerId, name })),
  ]);
  const members = room.members.map((member) => ({ ...member, name: nameOfPlayer({ ...member, id: member.playerId }) }));
  const differs = members.some(({ name }, index) => name !== room.members[index]?.name);
  const named = { room: differs ? { ...room, members } : room, nameOfPlayer, sources };
  kept.set(players, named);
  return named;
}
