"""The games that the server knows, as one machine."""

from inktable.domain.decks.deck import Deck
from inktable.domain.engine import clock
from inktable.domain.engine.commands import carry_out
from inktable.domain.engine.draft import Draft
from inktable.domain.engine.machine import Machine
from inktable.domain.engine.rules import Rules
from inktable.domain.engine.table import game_not_found, is_over
from inktable.domain.engine.table_events import evolve_table
from inktable.games.no_limite.rules import NO_LIMITE
from inktable.games.pictomania.rules import PICTOMANIA
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.game_log_pb2 import GameCommand, GameCommit, GameState, LoggedEvent
from inktable.v1.game_pb2 import GameSettings, PublicState
from inktable.v1.log_pb2 import Expire
from inktable.v1.player_pb2 import Actor

_GAMES = {rules.field: rules for rules in [PICTOMANIA, NO_LIMITE]}


def rules_of(message: GameSettings | PublicState) -> Rules:
    field = message.WhichOneof("game")
    if field is None:
        raise invalid("settings.game", f"name a game: {' or '.join(_GAMES)}")
    return _GAMES[field]


def rules_named(name: str) -> Rules:
    return next(rules for rules in _GAMES.values() if rules.name == name)


class GameMachine(Machine[GameState, GameCommand, GameCommit]):
    state_type = GameState
    command_type = GameCommand
    commit_type = GameCommit
    expire = GameCommand(expire=Expire())

    def decide(self, draft: GameState, actor: Actor, command: GameCommand, context: Deck) -> list[LoggedEvent]:
        exists = draft.HasField("public")
        if not exists and not command.HasField("create"):
            raise game_not_found()
        rules = rules_of(draft.public if exists else command.create.settings)
        wanted = draft.public.table.ruleset_version if exists else command.create.ruleset_version
        if wanted > rules.ruleset_version:  # In mid-upgrade, a newer replica will take it.
            message = f"This game needs ruleset {wanted}, and this Inktable has ruleset {rules.ruleset_version}."
            raise Refusal("UNAVAILABLE", message)
        carry_out(decision := Draft(rules, draft, actor, context), command)
        return decision.events

    def evolve(self, state: GameState, event: LoggedEvent) -> None:
        kind = event.event.WhichOneof("kind")
        if kind == "table":
            evolve_table(state, event.event.table)
        else:
            _GAMES[str(kind)].evolve(state, event.event)

    def next_deadline(self, state: GameState) -> int | None:
        if not state.HasField("public") or is_over(state.public.table):
            return None
        return clock.due_at(state.hidden.clock, state.public.table.deadline_ms)

    def credit(self, state: GameState, lost_ms: int) -> GameCommand | None:
        if self.next_deadline(state) is None:
            return None
        return GameCommand(credit=GameCommand.Credit(credit_ms=lost_ms))


GAMES = GameMachine()
