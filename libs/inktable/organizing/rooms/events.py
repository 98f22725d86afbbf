"""Applies a room's events."""

from inktable.domain.decks.names import is_imported
from inktable.internal.v1.rooms_pb2 import RoomEvent, RoomState
from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, Member, Room


def member_of(room: Room, player_id: str) -> Member | None:
    return next((member for member in room.members if member.player_id == player_id), None)


def evolve(state: RoomState, event: RoomEvent) -> None:
    room = state.public
    match event.WhichOneof("kind"):
        case "opened":
            room.id, room.code, room.status = event.opened.room_id, event.opened.code, ROOM_STATUS_OPEN
            room.fixed_seats, room.tournament_id = event.opened.fixed_seats, event.opened.tournament_id
            room.quick_match, room.practice = event.opened.quick_match, event.opened.practice
            state.seed = event.opened.seed
        case "settings_set":
            # The deck that is being replaced is noted too, in case release 0.1.0 folded the state so far.
            named = dict.fromkeys([event.settings_set.deck, room.settings.deck, *state.imported_decks])
            state.imported_decks[:] = list(filter(is_imported, named))[: limits.IMPORTED_DECKS_PER_ROOM]
            room.settings.CopyFrom(event.settings_set)
        case "member_set":
            (member_of(room, event.member_set.player_id) or room.members.add()).CopyFrom(event.member_set)
        case "member_left":
            player_id = event.member_left.player_id
            room.members.remove(next(member for member in room.members if member.player_id == player_id))
            if event.member_left.removed:
                state.removed_player_ids[:] = [*state.removed_player_ids, player_id][-limits.REMOVED_PER_ROOM :]
        case "teams_set":
            del room.teams[:]
            room.teams.extend(event.teams_set.teams)
        case "host_player_id":
            room.host_player_id, room.owner_player_id, state.lent_until_ms = event.host_player_id, "", 0
        case "host_lent":
            room.owner_player_id, state.lent_until_ms = event.host_lent.owner_player_id, event.host_lent.until_ms
        case "locked":
            room.locked = event.locked
        case "code":
            # One more is kept than is promised, so that the lobby can release it before it is forgotten.
            state.former_codes[:] = [*state.former_codes[-limits.FORMER_CODES_PER_ROOM :], room.code]
            room.code, state.code_changes = event.code, state.code_changes + 1
        case "status":
            room.status = event.status
        case "errand_added":
            state.errands.append(event.errand_added)
            state.errand_count = event.errand_added.number
        case "errands_done":
            while state.errands and state.errands[0].number <= event.errands_done:
                del state.errands[0]
        case "game_id":
            room.game_id = event.game_id
        case "evening_set" if event.evening_set.games:
            room.evening.CopyFrom(event.evening_set)
        case "evening_set":
            room.ClearField("evening")
        case "watchers_deadline_ms":
            state.watchers_deadline_ms = event.watchers_deadline_ms
            room.waits_for_watchers = bool(event.watchers_deadline_ms)
        case "dealt":
            state.dealt.extend(event.dealt.fingerprints)
            del state.dealt[: -limits.DEALT_PER_ROOM]
        case "own_deck":
            room.own_deck = event.own_deck
        case "ticket_id":
            room.ticket_id = event.ticket_id
