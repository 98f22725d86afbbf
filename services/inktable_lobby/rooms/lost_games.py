"""Winds up a running game whose log is gone from the store, as after a damaged disk or an operator's slip."""

import asyncio

import structlog
from prometheus_client import Counter

from inktable.domain.engine.table import MISSING_GAME
from inktable.eventlog.game_lines import log_game_end
from inktable.eventlog.router import Router
from inktable.games.registry import game_of
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import Store
from inktable.protocol.refusal import Refusal
from inktable.v1.room_pb2 import Room
from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import END_CAUSE_LOST, OUTCOME_ABANDONED, Ending

log = structlog.get_logger()

LOST = Counter("inktable_games_lost", "Running games whose logs were gone from the store.")

_CONFIRM_AFTER_S = 0.2


async def is_lost(games: Router, game_id: str) -> bool:
    """Whether a game that was created has no log.

    It asks twice, because a NATS leader that has just been replaced can give one last answer from its old data.
    """
    for pause_s in (0, _CONFIRM_AFTER_S):
        await asyncio.sleep(pause_s)
        try:
            await games.apply_deadlines(game_id)
        except Refusal as refusal:
            if refusal.reason not in MISSING_GAME:
                raise
        else:
            return False
    return True


async def abandon_lost_game(store: Store, room: Room) -> None:
    """Stores the room's game as abandoned, so that a tournament or platform that waits for its result goes on."""
    LOST.inc()
    log.error("a running game's log is gone from the store, so the game is abandoned", game=room.game_id, room=room.id)
    result = Scoreboard(
        game_id=room.game_id,
        game=game_of(room.settings.game).name,
        room_id=room.id,
        ending=Ending(outcome=OUTCOME_ABANDONED, cause=END_CAUSE_LOST),
        ended_at_ms=now_ms(),
        tournament_id=room.tournament_id,
        private=room.settings.private,
    )
    if await store.results.add(result):
        log_game_end(result, None)
    if not room.tournament_id:  # A tournament retires its games when it closes.
        await store.retirements.add(game_ids=[room.game_id])
    await store.games.active_index.delete(room.game_id)
