"""The state machine for all games. It decides and folds each log by the ruleset that the log pins."""

from inktable.domain.decks.deck import Deck
from inktable.domain.engine import clock
from inktable.domain.engine.commands import decide_command
from inktable.domain.engine.draft import Draft
from inktable.domain.engine.machine import Machine
from inktable.domain.engine.rules import Rules
from inktable.domain.engine.table import game_not_found
from inktable.domain.engine.table_events import evolve_table
from inktable.games.registry import game_of, game_with_field, pinned_rules
from inktable.v1.game_log_pb2 import CreateGame, GameCommand, GameCommit, GameState, LoggedEvent
from inktable.v1.log_pb2 import Expire
from inktable.v1.player_pb2 import Actor
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_UNSPECIFIED


def rules_to_create(create: CreateGame) -> Rules:
    return game_of(create.settings).rules(create.ruleset_version)


class GameMachine(Machine[GameState, GameCommand, GameCommit]):
    state_type = GameState
    command_type = GameCommand
    commit_type = GameCommit
    expire = GameCommand(expire=Expire())

    def decide(self, draft: GameState, actor: Actor, command: GameCommand, context: Deck) -> list[LoggedEvent]:
        exists = draft.HasField("public")
        if not exists and not command.HasField("create"):
            raise game_not_found()
        rules = pinned_rules(draft.public) if exists else rules_to_create(command.create)
        decide_command(rules, decision := Draft(rules, draft, actor, context.judged_by(rules.judge)), command)
        return decision.events

    def evolve(self, state: GameState, event: LoggedEvent) -> None:
        kind = (inner := event.event).WhichOneof("kind")
        if kind == "table":
            evolve_table(state, inner.table)
        else:
            # Take the game from the event, because `public` names none until the game's first event has been applied.
            game_with_field(str(kind)).rules(state.public.table.ruleset_version).evolve(state, inner)

    def next_deadline(self, state: GameState) -> int | None:
        table = state.public.table
        if table.status in (GAME_STATUS_UNSPECIFIED, GAME_STATUS_ENDED):
            return None
        return clock.due_at(state.hidden.clock, table.deadline_ms)

    def credit(self, state: GameState, lost_ms: int) -> GameCommand | None:
        if self.next_deadline(state) is None:
            return None
        return GameCommand(credit=GameCommand.Credit(credit_ms=lost_ms))


GAME_MACHINE = GameMachine()
