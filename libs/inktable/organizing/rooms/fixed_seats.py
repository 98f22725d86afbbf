"""A room that is opened for one game, with its players already seated."""

import itertools
from collections.abc import Sequence

from inktable.games.registry import game_of
from inktable.internal.v1.rooms_pb2 import RoomCommand, RoomEvent
from inktable.organizing.rooms import bots, games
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
    bot_ids = command.bot_player_ids
    seat(draft, [[Member(player_id=each, bot=each in bot_ids) for each in side.player_ids] for side in table.sides])
    if table.hosted_bot_ids:
        bots.adapt_room(draft, settings.deck, context.deck_languages)
    games.start(draft, context, table.game_id, hosted_bot_ids=table.hosted_bot_ids)


def seat(draft: RoomDraft, sides: Sequence[Sequence[Member]]) -> None:
    for member in itertools.chain(*sides):
        draft.add(member_set=member)
    if game_of(game := draft.room.settings.game).tables.team_count(game):
        teams = [
            Team(player_ids=[m.player_id for m in side], pawn=pawn) for side, pawn in zip(sides, PAWNS, strict=False)
        ]
        draft.add(teams_set={"teams": teams})


def check_allowed(command_kind: str | None) -> None:
    if command_kind not in ("join", "remove_player_id"):
        raise Refusal("NOT_HOST", "This room has fixed seats and one game, which nobody can change.")
