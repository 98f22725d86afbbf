"""Decides a withheld guess again. Its text is gone, so the judge's verdict is the one thing that is taken on trust."""

from collections.abc import Iterator
from copy import copy

from inktable.domain.decks.deck import Deck, JudgedDeck
from inktable.domain.decks.judge import Judge, Verdict
from inktable.formats.archives.withheld import guess_texts_in
from inktable.v1.deck_pb2 import Precision, Word
from inktable.v1.game_log_pb2 import GameCommand

# No real guess is shorter, so this cannot break a limit on a player's text that the real one kept.
_PLACEHOLDER = "*"


def with_placeholder(command: GameCommand) -> GameCommand:
    command = copy(command)
    for move, name in guess_texts_in(command):
        setattr(move, name, _PLACEHOLDER)
    return command


def with_each_verdict(deck: Deck) -> Iterator[Deck]:
    """Yields the deck once for each thing that a judge could have said of a guess.

    The first finds it wrong, and deciding with that one shows which words it was tried against. The others find it
    right or close for one of those.
    """
    yield (wrong := _DeckWithVerdict(deck, None, Verdict.WRONG))
    for word in wrong.asked:
        yield _DeckWithVerdict(deck, word, Verdict.RIGHT)
        yield _DeckWithVerdict(deck, word, Verdict.CLOSE)


class _DeckWithVerdict(Deck):
    """A deck whose judge gives the placeholder a set verdict for one word, and finds it wrong for the others."""

    def __init__(self, deck: Deck, word: Word | None, verdict: Verdict) -> None:
        vars(self).update(vars(deck))  # The deck's indexes are shared, because they are slow to build.
        self._word, self._verdict = word, verdict
        self.asked: list[Word] = []

    def judged_by(self, judge_type: type[Judge]) -> JudgedDeck:
        real = super().judged_by(judge_type)

        def verdict(word: Word, guess: str, precision: Precision) -> Verdict:
            if guess != _PLACEHOLDER:
                return real.judge.verdict(word, guess, precision)
            self.asked.append(word)
            return self._verdict if word == self._word else Verdict.WRONG

        judge, judged = copy(real.judge), copy(real)
        vars(judge)["verdict"], judged.judge = verdict, judge
        return judged
