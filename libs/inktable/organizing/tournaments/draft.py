"""The working state on which a tournament's command is decided, and the checks that its commands share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from inktable.domain.engine.table import governs
from inktable.organizing.tournaments.events import RosterIndex, entrant_of, evolve
from inktable.organizing.tournaments.seating import Field, Seating, rotation
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.player_pb2 import Actor
from inktable.v1.tournament_log_pb2 import TournamentErrand, TournamentEvent, TournamentState
from inktable.v1.tournament_state_pb2 import Competitor, Entrant, Tournament


@dataclass(frozen=True)
class Context:
    # Names by player id, for a command that adds people: the newcomers' names and those of everyone already there.
    names: Mapping[str, str] = field(default_factory=dict)
    # Plans a rotation. That can take seconds, so the command processor passes one with the answer already cached.
    rotation: Callable[[Field, int], list[Seating]] = rotation


def tournament_not_found() -> Refusal:
    return Refusal("TOURNAMENT_NOT_FOUND", "There is no such tournament.")


def not_entrant() -> Refusal:
    return Refusal("NOT_ENTRANT", "That player is not on this tournament's roster, or has been withdrawn.")


def wrong_stage(why: str, message: str, **values: object) -> Refusal:
    return Refusal("WRONG_STAGE", message, why=why, **values)


def still_playing(number: int) -> Refusal:
    return wrong_stage("round_in_play", f"Round {number} is still being played.", round=number)


def check_may_read(tournament: Tournament, actor: Actor) -> None:
    if not tournament.settings.room.private or actor.tournament_id == tournament.id or governs(actor, tournament.id):
        return
    # A platform's user has a token that names no tournament.
    if entrant_of(tournament, actor.player_id) is None:
        raise Refusal("PRIVATE", "This tournament is only for its arbiters and entrants.")


def check_arbiter(tournament: Tournament, actor: Actor) -> None:
    revoked = any(arbiter.revoked and arbiter.player_id == actor.player_id for arbiter in tournament.arbiters)
    if revoked or not governs(actor, tournament.id):
        raise Refusal("NOT_ARBITER", "This needs the token of one of the tournament's arbiters.")


def is_co_arbiter(tournament: Tournament, player_id: str) -> bool:
    return any(arbiter.player_id == player_id for arbiter in tournament.arbiters[1:])


class TournamentDraft:
    def __init__(self, state: TournamentState, actor: Actor, context: Context) -> None:
        self.state = state
        self.actor = actor
        self.context = context
        self.events: list[TournamentEvent] = []
        self._roster = RosterIndex()

    @property
    def tournament(self) -> Tournament:
        return self.state.public

    def add(self, **event: Any) -> None:
        self.events.append(TournamentEvent(**event))
        evolve(self.state, self.events[-1], self._roster)

    def add_to_outbox(self, **entry: Any) -> None:
        self.add(errand_added=TournamentErrand(number=self.state.errand_count + 1, **entry))

    def entrant(self, player_id: str) -> Entrant:
        if (entrant := self._roster.find(self.tournament, player_id)) is None:
            raise not_entrant()
        return entrant

    def competitor(self, field: str, number: int) -> Competitor:
        check_range(field, number, 1, len(self.tournament.competitors))
        if (competitor := self.tournament.competitors[number - 1]).removed:
            raise invalid(field, "name a competitor who has not been removed", why="removed")
        return competitor

    def change_entrant(self, entrant: Entrant, **changes: int | str) -> None:
        changed = Entrant()
        changed.CopyFrom(entrant)
        for name, value in changes.items():
            setattr(changed, name, value)
        if changed != entrant:
            self.add(entrant_changed=changed)
