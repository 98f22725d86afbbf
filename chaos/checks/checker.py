"""Compares the players' records with the log. It asks no service anything, and has its own idea of who may see what."""

from collections import Counter
from collections.abc import Sequence, Set

from chaos.records import Acknowledged, GameRecord, digest
from inktable.domain.decks.deck import Deck
from inktable.games.machine import GAME_MACHINE
from inktable.protocol.ink.chunks import Key
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.table_pb2 import OUTCOME_COMPLETED


def check_game(
    record: GameRecord, log: Sequence[GameCommit], ink: Set[Key], deck: Deck, has_result: bool
) -> Counter[str]:
    """Checks one game's record against its log, and counts each kind of failure."""
    found: Counter[str] = Counter()
    moves = [commit for commit in log if commit.command.HasField("move")]
    logged = {Acknowledged(c.actor.player_id, c.request_id, c.version, digest(c.command.move)) for c in moves}
    found["lost"] = len(record.acknowledged - logged) + len(record.stored_ink - ink)
    found["duplicated"] = len(moves) - len({(commit.actor.player_id, commit.request_id) for commit in moves})

    states = _decide_again(log, deck)
    found["diverged"] = len(log) - len(states)
    last = states.get(len(states), GameState())
    found["unfinished"] = not has_result or last.public.table.ending.outcome != OUTCOME_COMPLETED
    seats = {seat.player_id: number for number, seat in enumerate(last.public.table.seats)}

    for seen in record.views:
        if (state := states.get(seen.version)) is None or digest(state.public) != seen.public:
            found["diverged"] += 1
        elif digest(state.private[seats[seen.player_id]]) != seen.private:
            found["leaked"] += 1

    audiences: dict[tuple[int, int], set[int]] = {}
    for commit in log:
        for each in commit.events:
            audience = audiences.setdefault((commit.version, digest(each.event)), set())
            audience.update(seats.values() if each.everyone else each.seats)
    for player_id, version, event in record.events:
        if (version, event) not in audiences:
            found["diverged"] += 1
        elif seats.get(player_id) not in audiences[version, event]:
            found["leaked"] += 1

    for player_id, version, canvas_id in record.canvases:
        if (state := states.get(version)) is not None:
            table = state.public.table
            side = table.seats[seats[player_id]].side
            open_to_them = [c.id for c in table.canvases if not c.side_only or table.seats[c.pen_seat].side == side]
            found["leaked"] += canvas_id not in open_to_them
    return +found


def _decide_again(log: Sequence[GameCommit], deck: Deck) -> dict[int, GameState]:
    """Decides the log's commands again. Returns the state at each version, as far as the log is one legal sequence."""
    state, states = GameState(), {}
    for logged in log:
        try:
            state, decided = GAME_MACHINE.commit(
                state, logged.actor, logged.request_id, logged.command, logged.at_ms, deck
            )
        except Exception:  # A forked log can fail in any way.
            break
        if decided != logged:
            break
        states[logged.version] = state
    return states
