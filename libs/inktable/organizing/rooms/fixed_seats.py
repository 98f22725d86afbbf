"""A room that is opened for one game, with its players already seated."""

from inktable.games.registry import game_of
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomEvent
from inktable.organizing.rooms import games
from inktable.organizing.rooms.draft import RoomContext, RoomDraft
from inktable.organizing.rooms.teams import PAWNS
from inktable.protocol.refusal import Refusal
from inktable.v1.room_pb2 import Member, Team


def open_table(draft: RoomDraft, command: RoomCommand.OpenTable, context: RoomContext) -> None:
    if draft.state.HasField("public"):
        return
    table, settings = command.table, games.with_room_defaults(command.table.settings)
    opened = RoomEvent.Opened(
        room_id=table.room_id,
        code=command.code,
        seed=command.seed,
        fixed_seats=True,
        tournament_id=table.tournament_id,
        quick_match=table.quick_match,
    )
    draft.add(opened=opened)
    draft.add(settings_set=settings)
    for side in table.sides:
        for player_id in side.player_ids:
            draft.add(member_set=Member(player_id=player_id, bot=player_id in command.bot_player_ids))
    if game_of(settings.game).tables.team_count(settings.game):
        teams = [Team(player_ids=side.player_ids, pawn=pawn) for side, pawn in zip(table.sides, PAWNS, strict=False)]
        draft.add(teams_set={"teams": teams})
    games.start(draft, context, table.game_id)


def check_allowed(command_kind: str | None) -> None:
    if command_kind not in ("join", "remove_player_id"):
        raise Refusal("NOT_HOST", "This room has fixed seats and one game, which nobody can change.")
