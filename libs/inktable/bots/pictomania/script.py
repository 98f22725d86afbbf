"""The opponents in a practice game of Pictomania."""

from collections.abc import Iterator

from inktable.bots.script import Draw, Play, Scene, Step
from inktable.client import pictomania
from inktable.games.pictomania.setup import NUMBERS


def pictomania_script(scene: Scene) -> Iterator[Step]:
    public = scene.public.pictomania
    if public.phase != pictomania.DRAW:
        for seat in scene.opponents if scene.player in public.ready_seats else ():
            if seat not in public.ready_seats:
                yield Play(seat, pictomania.ready(), f"ready-{public.phase}")
        return
    for seat in scene.opponents:
        if (canvas_id := scene.canvas_of(seat)) is not None:
            yield Draw(seat, canvas_id, scene.private[seat].pictomania.hand.word)
    if scene.player in public.finished_seats:
        # The round ends with the last bonus token, so everyone guesses before anyone finishes.
        yield from _guesses(scene)
        for seat in scene.chance("finishers").sample(scene.opponents, len(public.tokens) - 1):
            yield Play(seat, pictomania.finish(), "finish")


def _guesses(scene: Scene) -> Iterator[Play]:
    """One opponent gets the player's drawing wrong. Each of the rest gets it right, and may miss another one."""
    numbers = [private.pictomania.hand.number for private in scene.private]
    chance = scene.chance("guesses")
    fooled = chance.choice(scene.opponents)
    for seat in chance.sample(scene.opponents, len(scene.opponents)):
        # Choosing itself, a seat misses nothing.
        missed = scene.player if seat == fooled else chance.choice(scene.opponents)
        wrong = chance.choice([number for number in range(1, NUMBERS + 1) if number not in numbers])
        for pile, number in enumerate(numbers):
            if pile != seat:
                yield Play(seat, pictomania.guess(pile, wrong if pile == missed else number), f"guess-{pile}")
