"""A practice room: one player, scripted opponents, and one game from a seed that the player chose."""

from google.protobuf.message import Message

from inktable.domain.engine.definition import PracticePreset
from inktable.games.registry import game_of
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomEvent, RoomState
from inktable.organizing.rooms import bots, fixed_seats, games, members
from inktable.organizing.rooms.draft import RoomContext, RoomDraft
from inktable.protocol import limits
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import GameSettings, Move
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.room_pb2 import (
    ROOM_STATUS_CLOSED,
    ROOM_STATUS_OPEN,
    ROOM_STATUS_PLAYING,
    CreatePracticeRoomRequest,
    Member,
    RoomSettings,
)
from inktable.v1.table_pb2 import TableMove, TableSettings

_TABLE = TableSettings(away_after_ms=20_000, unary_away_after_ms=20_000)
_ABANDON = GameCommand(move=Move(table=TableMove(abandon=TableMove.Abandon())))


def settings_for(request: CreatePracticeRoomRequest) -> RoomSettings:
    """Returns the room's settings with every default filled in. Refuses what is out of range."""
    game, settings = game_of(request.game), RoomSettings(game=request.game, table=request.table)
    game.check_bots(request.game)
    if (language := bots.known_language(request.language or "en")) is None:
        raise invalid("language", f"be one of {', '.join(bots.LANGUAGES)}")
    settings.deck = bots.sketchbook_deck(game.name, language)
    _fill_in(getattr(settings.game, game.latest.field), getattr(_preset(request.game).settings, game.latest.field))
    _fill_in(settings.table, _TABLE)
    return games.with_room_defaults(settings)


def side_sizes(request: CreatePracticeRoomRequest) -> list[int]:
    """Returns how many seats each side has. Refuses a table that cannot play, or that lacks the player's seat."""
    settings, game = settings_for(request).game, game_of(request.game)
    teams = game.tables.team_count(settings)
    players = (teams or game.tables.usual_sides) * _preset(settings).side_size
    if request.HasField("opponents"):
        check_range("opponents", request.opponents, 1, limits.PRACTICE_OPPONENTS)
        players = request.opponents + 1
    count = teams or players
    sizes = [len(range(side, players, count)) for side in range(count)]
    game.latest.check_sides(settings, sizes)
    check_range("seat", request.seat, 0, players - 1)
    return sizes


def open_room(draft: RoomDraft, command: RoomCommand.OpenPractice, context: RoomContext) -> None:
    if draft.state.HasField("public"):
        raise Refusal("ALREADY_DONE", "The room exists.")
    request = command.request
    draft.add(opened=RoomEvent.Opened(room_id=command.room_id, code=command.code, fixed_seats=True, practice=True))
    draft.add(settings_set=settings_for(request))
    players = [Member(player_id=player_id, bot=True, scripted=True) for player_id in command.opponent_ids]
    players.insert(request.seat, Member(player_id=draft.actor.player_id, bot=command.bot))
    fixed_seats.seat(draft, [[players.pop(0) for _ in range(size)] for size in side_sizes(request)])
    games.start(draft, context, command.game_id, practice_seed=request.seed)


def remove(draft: RoomDraft, player_id: str) -> None:
    """Removes a member. The script needs every seat, so the loss of one closes the room."""
    if draft.member(player_id).spectator:
        members.remove(draft, player_id)
        return
    if player_id != draft.actor.player_id:
        draft.check_host()
    close(draft)


def close(draft: RoomDraft) -> None:
    """Closes the room, and abandons its game if that still runs. With no host, that takes an organizer's authority."""
    draft.tell_game(Actor(authority=AUTHORITY_ORGANIZER), _ABANDON)
    draft.add(status=ROOM_STATUS_CLOSED)


def closes_at(state: RoomState) -> int | None:
    if state.public.status == ROOM_STATUS_OPEN:
        return state.at_ms + limits.FINISHED_PRACTICE_MS
    if state.public.status != ROOM_STATUS_PLAYING:
        return None
    is_away = any(member.away for member in members.tracked_members(state.public))
    return state.at_ms + (limits.DESERTED_PRACTICE_MS if is_away else limits.IDLE_PRACTICE_MS)


def _preset(settings: GameSettings) -> PracticePreset:
    if (preset := game_of(settings).practice) is None:
        raise Refusal("BOTS_CANNOT_PLAY", "This game has no scripted opponents.", why="game")
    return preset


def _fill_in(settings: Message, defaults: Message) -> None:
    missing = type(defaults)()
    missing.CopyFrom(defaults)
    for field, _ in settings.ListFields():
        missing.ClearField(field.name)
    settings.MergeFrom(missing)
