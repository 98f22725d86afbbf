"""Pure functions that change the quick match queue's state. A function that refuses has changed nothing."""

from collections.abc import Callable, Collection, Mapping
from itertools import groupby

from inktable.domain.engine.chance import Chance
from inktable.internal.v1.matching_pb2 import Entry, MatchedTable, MatchState
from inktable.protocol.refusal import Refusal
from inktable.v1.room_pb2 import Team
from inktable_lobby.matchmaking.forming import Formed, form_tables
from inktable_lobby.matchmaking.shapes import PRESETS, sides_of

PLAYERS_IN_QUEUE = 1000
# A client keeps its ticket alive by asking for it. One that nobody asks for is first passed over, then dropped.
PASSED_OVER_AFTER_MS = 8_000
DROPPED_AFTER_MS = 30_000
TABLE_KEPT_MS = 60_000
NEWCOMER_SKILL = 25.0
# The time at which a ticket was asked for is stored no more often than this, so a quiet queue is seldom written.
_NOTED_EVERY_MS = 2_000


def entry_of(state: MatchState, player_id: str, ticket_id: str = "") -> Entry | None:
    mine = (entry for entry in state.entries if player_id in entry.player_ids)
    return next((entry for entry in mine if ticket_id in ("", entry.id)), None)


def table_of(state: MatchState, entry: Entry) -> MatchedTable | None:
    return next((table for table in state.tables if table.room_id == entry.room_id), None)


def waiting_with(state: MatchState, entry: Entry) -> int:
    alike = (other for other in state.entries if (other.game, other.language) == (entry.game, entry.language))
    return sum(len(other.player_ids) for other in alike if not other.room_id)


def join(state: MatchState, new: Entry, caller_id: str, done_with: Collection[tuple[str, str]]) -> Entry:
    """Adds `new` to the queue, unless the caller has a ticket that still holds.

    Returns the caller's ticket. `done_with` has the player and the room of each seat at which that player no longer
    plays.
    """
    own = entry_of(state, caller_id)
    if own is not None and (own.id == new.id or (own.room_id and (caller_id, own.room_id) not in done_with)):
        return own
    held = {player: entry for entry in state.entries for player in entry.player_ids if player in new.player_ids}
    if any(entry.room_id and (player, entry.room_id) not in done_with for player, entry in held.items()):
        raise Refusal("GAME_IN_PROGRESS", "One of the party has a seat at a quick match table.")
    if sum(len(entry.player_ids) for entry in state.entries) - len(held) + len(new.player_ids) > PLAYERS_IN_QUEUE:
        raise Refusal("ROOM_FULL", f"The queue has {PLAYERS_IN_QUEUE} players. Try again soon.", max=PLAYERS_IN_QUEUE)
    replaced = {entry.id for entry in held.values() if not entry.room_id}
    for player, entry in held.items():
        entry.player_ids.remove(player)
    _drop(state, lambda entry: entry.id in replaced or not entry.player_ids)
    state.entries.append(new)
    return new


def withdraw(state: MatchState, ticket_id: str) -> None:
    """Removes a ticket from the queue, unless it already has a table."""
    _drop(state, lambda entry: entry.id == ticket_id and not entry.room_id)


def note_asking(state: MatchState, asked_at_ms: Mapping[str, int]) -> None:
    for entry in state.entries:
        if not entry.room_id and asked_at_ms.get(entry.id, 0) - entry.asked_at_ms >= _NOTED_EVERY_MS:
            entry.asked_at_ms = asked_at_ms[entry.id]


def drop_old(state: MatchState, now_ms: int, reachable_since_ms: int) -> None:
    """Drops old tables, and tickets that nobody asks for. Time in which the lobby was unreachable does not count."""
    gone = {table.room_id for table in state.tables if now_ms - max(table.at_ms, reachable_since_ms) > TABLE_KEPT_MS}
    for index in reversed(range(len(state.tables))):
        if state.tables[index].room_id in gone:
            del state.tables[index]

    def is_old(entry: Entry) -> bool:
        silent_ms = now_ms - max(entry.asked_at_ms, reachable_since_ms)
        return entry.room_id in gone if entry.room_id else silent_ms > DROPPED_AFTER_MS

    _drop(state, is_old)


def seat(state: MatchState, now_ms: int, spare_bots: int, chance: Chance) -> None:
    """Forms as many tables as it can. Bots that are promised to tables not yet open do not count as spare."""
    spare_bots -= sum(len(table.bot_player_ids) for table in state.tables if not table.room_code)
    asking = [e for e in state.entries if not e.room_id and now_ms - e.asked_at_ms <= PASSED_OVER_AFTER_MS]

    def queue_of(entry: Entry) -> tuple[str, str]:
        return entry.game, entry.language

    for (game, _), entries in groupby(sorted(asking, key=queue_of), queue_of):
        for formed in form_tables(PRESETS[game], list(entries), now_ms, spare_bots):
            spare_bots -= formed.bots
            state.tables.append(_table(formed, now_ms, chance))
            for entry in formed.entries:
                entry.room_id = state.tables[-1].room_id


def _table(formed: Formed, now_ms: int, chance: Chance) -> MatchedTable:
    first, bots = formed.entries[0], [chance.new_id() for _ in range(formed.bots)]
    players = [*(player for entry in formed.entries for player in entry.player_ids), *bots]
    # A bot has no skill here, so that the people are spread over the teams.
    skills = [*([entry.skill] * len(entry.player_ids) for entry in formed.entries), *([0.0] for _ in bots)]
    return MatchedTable(
        room_id=chance.new_id(),
        game_id=chance.new_id(),
        game=first.game,
        language=first.language,
        sides=[Team(player_ids=[players[each] for each in side]) for side in sides_of(PRESETS[first.game], skills)],
        bot_player_ids=bots,
        one_party=len(formed.entries) == 1,
        at_ms=now_ms,
    )


def _drop(state: MatchState, is_gone: Callable[[Entry], bool]) -> None:
    for index in reversed(range(len(state.entries))):
        if is_gone(state.entries[index]):
            del state.entries[index]
