"""Inktable as a later release would be, with one more ruleset for each game. Run it in place of `inktable`."""

import sys
from dataclasses import replace

from inktable.domain.decks.judge import Judge, Verdict
from inktable.games.no_limite.definition import NO_LIMITE
from inktable.games.pictomania.definition import PICTOMANIA
from inktable.games.registry import GAMES

COMMAND = [sys.executable, "-m", __name__]


class StrictJudge(Judge):
    def verdict(self, word, guess, precision):
        return Verdict.RIGHT if self.is_exact(word, guess) else Verdict.WRONG


def evolve_with_doubled_tokens(state, event):
    PICTOMANIA.latest.evolve(state, event)
    if event.pictomania.HasField("set_up"):
        state.public.pictomania.tokens[:] = [2 * token for token in event.pictomania.set_up.tokens]


def with_next_ruleset(game, **differences):
    return replace(game, rulesets=(*game.rulesets, replace(game.latest, version=len(game.rulesets) + 1, **differences)))


NEXT_GAMES = {
    NO_LIMITE.name: with_next_ruleset(NO_LIMITE, judge=StrictJudge),
    PICTOMANIA.name: with_next_ruleset(PICTOMANIA, evolve=evolve_with_doubled_tokens),
}

if __name__ == "__main__":
    from inktable_cli.main import main

    GAMES.update(NEXT_GAMES)
    main()
