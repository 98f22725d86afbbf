"""No Limite's phases, colours and moves."""

from collections.abc import Sequence

from inktable.v1 import no_limite_pb2
from inktable.v1.game_pb2 import Move
from inktable.v1.no_limite_pb2 import LineColour, NoLimiteMove

ROLL = no_limite_pb2.NO_LIMITE_PHASE_ROLL
WILDCARD = no_limite_pb2.NO_LIMITE_PHASE_WILDCARD
ORDER = no_limite_pb2.NO_LIMITE_PHASE_ORDER
DRAW = no_limite_pb2.NO_LIMITE_PHASE_DRAW
REVIEW = no_limite_pb2.NO_LIMITE_PHASE_REVIEW
PINK, BLUE = no_limite_pb2.LINE_COLOUR_PINK, no_limite_pb2.LINE_COLOUR_BLUE


def roll(colour: LineColour.ValueType) -> Move:
    return Move(no_limite=NoLimiteMove(roll=NoLimiteMove.Roll(colour=colour)))


def choose_line(line: int) -> Move:
    return Move(no_limite=NoLimiteMove(choose_line=NoLimiteMove.ChooseLine(line=line)))


def arrange(cards: Sequence[int]) -> Move:
    return Move(no_limite=NoLimiteMove(arrange=NoLimiteMove.Arrange(cards=cards)))


def order(cards: Sequence[int]) -> Move:
    return Move(no_limite=NoLimiteMove(order=NoLimiteMove.Order(cards=cards)))


def accept_order() -> Move:
    return Move(no_limite=NoLimiteMove(accept_order=NoLimiteMove.AcceptOrder()))


def guess(text: str) -> Move:
    return Move(no_limite=NoLimiteMove(guess=NoLimiteMove.Guess(text=text)))


def take_card(slot: int) -> Move:
    return Move(no_limite=NoLimiteMove(take_card=NoLimiteMove.TakeCard(slot=slot)))


def ready() -> Move:
    return Move(no_limite=NoLimiteMove(ready=NoLimiteMove.Ready()))


def challenge() -> Move:
    return Move(no_limite=NoLimiteMove(challenge=NoLimiteMove.Challenge()))


def hold() -> Move:
    return Move(no_limite=NoLimiteMove(hold=NoLimiteMove.Hold()))


def release() -> Move:
    return Move(no_limite=NoLimiteMove(release=NoLimiteMove.Release()))


def void_card(slot: int, reason: str) -> Move:
    return _rule(NoLimiteMove.Rule(slot=slot, reason=reason, void_card=NoLimiteMove.Rule.Void()))


def award_to_guess(slot: int, guess_id: int, reason: str) -> Move:
    return _rule(NoLimiteMove.Rule(slot=slot, reason=reason, award_to_guess=guess_id))


def award_to_team(slot: int, team: int, reason: str) -> Move:
    return _rule(NoLimiteMove.Rule(slot=slot, reason=reason, award_to_team=team))


def _rule(rule: NoLimiteMove.Rule) -> Move:
    return Move(no_limite=NoLimiteMove(rule=rule))
