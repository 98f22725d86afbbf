"""No Limite's drawings, for a finished game's gallery."""

from collections.abc import Iterator, Sequence

from inktable.domain.engine.gallery import Miss, PlayedRound, funniest
from inktable.v1.game_pb2 import GalleryDrawing


def drawings_of(played: PlayedRound) -> Iterator[GalleryDrawing]:
    """A drawing's wrong guesses are those of its drawer's team that were not close, and won no card."""
    words: Sequence[str] = ()
    guesses: list[Miss] = []
    not_wrong: set[int] = set()
    for event in (each.no_limite for each in played.events):
        match kind := event.WhichOneof("kind"):
            case "guessed" | "team_guessed":
                guess = getattr(event, kind)
                guesses.append(Miss(guess.seat, guess.text, guess.id))
            case "guess_was_close":
                not_wrong.add(event.guess_was_close.guess_id)
            case "card_won" | "ruled":
                not_wrong.add(getattr(event, kind).claim_id)
            case "revealed":
                words = event.revealed.words
    # A word that is typed after its card has gone wins nothing, but is no mistake.
    right = {word.casefold() for word in words}
    misses = [guess for guess in guesses if guess.guess_id not in not_wrong and guess.text.casefold() not in right]
    for canvas in played.canvases if words else ():
        team = set(played.table.sides[played.table.seats[canvas.pen_seat].side].seats)
        yield GalleryDrawing(
            round=played.number,
            canvas_id=canvas.id,
            seat=canvas.pen_seat,
            words=words,
            wrong_guesses=funniest(miss for miss in misses if miss.seat in team),
        )
