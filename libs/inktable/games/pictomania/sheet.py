"""Pictomania's part of the score sheet."""

from collections.abc import Sequence
from typing import Any

from inktable.domain.engine.rules import Prompt
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.pictomania_pb2 import PictomaniaPublic, PictomaniaReveal


def sheet(commits: Sequence[GameCommit]) -> dict[str, Any]:
    """Builds this game's part of the score sheet. A round that was never scored is left out."""
    rounds: list[dict[str, Any]] = []
    finished: list[int] = []
    lists: Sequence[PictomaniaPublic.List] = ()
    for event in (logged.event for commit in commits for logged in commit.events):
        if event.pictomania.HasField("lists_shown"):
            lists = event.pictomania.lists_shown.lists
        elif event.pictomania.HasField("finished"):
            finished.append(event.pictomania.finished.seat)
        elif event.pictomania.HasField("revealed"):
            rounds.append(_round(event.pictomania.revealed, finished) | _translations(event.pictomania.revealed, lists))
            finished = []
        elif event.table.HasField("round_scored"):
            rounds[-1]["points"] = [side.points for side in event.table.round_scored.sides]
    return {"rounds": rounds}


def _round(reveal: PictomaniaReveal, finished: list[int]) -> dict[str, Any]:
    return {
        "words": [hand.word for hand in reveal.hands],
        "numbers": [hand.number for hand in reveal.hands],
        "symbols": [hand.symbol for hand in reveal.hands],
        "guesses": [{"by": card.seat, "pile": card.pile, "number": card.number} for card in reveal.cards],
        "finished": finished,
        "black_sheep": reveal.black_sheep if reveal.HasField("black_sheep") else None,
    }


def _translations(reveal: PictomaniaReveal, lists: Sequence[PictomaniaPublic.List]) -> dict[str, Any]:
    """Gives the drawn words in the deck's other languages, if it has any."""
    words: dict[str, list[str]] = {}
    for hand in reveal.hands:
        for other in lists[hand.symbol].translations:
            words.setdefault(other.language, []).append(other.words[hand.number - 1])
    return {"translations": words} if words else {}


def prompts(state: GameState, seat: int) -> list[Prompt]:
    hand = state.private[seat].pictomania.hand
    guesses = (guess for private in state.private for guess in private.pictomania.guesses)
    return [Prompt(hand.word, any((guess.pile, guess.number) == (seat, hand.number) for guess in guesses))]


def describe_round(sheet: dict[str, Any], played: dict[str, Any]) -> list[str]:
    names = sheet["players"]
    lines = []
    for seat, name in enumerate(names):
        pile = [f"{names[guess['by']]} {guess['number']}" for guess in played["guesses"] if guess["pile"] == seat]
        notes = [f"pile: {', '.join(pile) or 'empty'}"]
        if seat in played["finished"]:
            notes.append(f"finished #{played['finished'].index(seat) + 1}")
        if seat == played["black_sheep"]:
            notes.append("black sheep")
        drew = f"{name} drew {played['words'][seat]} ({played['numbers'][seat]})"
        lines.append(f"{played['points'][seat]:+3}  {drew}; {'; '.join(notes)}")
    return lines
