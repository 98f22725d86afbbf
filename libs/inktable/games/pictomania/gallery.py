"""Pictomania's drawings, for a finished game's gallery."""

from collections.abc import Iterator

from inktable.domain.engine.gallery import Miss, PlayedRound, funniest
from inktable.v1.game_pb2 import GalleryDrawing


def drawings_of(played: PlayedRound) -> Iterator[GalleryDrawing]:
    """A wrong number stands for the word that has it on the drawer's list."""
    latest = {event.pictomania.WhichOneof("kind"): event.pictomania for event in played.events}
    if "revealed" not in latest:
        return
    lists, reveal = latest["lists_shown"].lists_shown.lists, latest["revealed"].revealed
    for canvas in played.canvases:
        hand = reveal.hands[canvas.pen_seat]
        wrong = [card for card in reveal.cards if card.pile == canvas.pen_seat and card.number != hand.number]
        yield GalleryDrawing(
            round=played.number,
            canvas_id=canvas.id,
            seat=canvas.pen_seat,
            words=[hand.word],
            wrong_guesses=funniest(Miss(card.seat, lists[hand.symbol].words[card.number - 1]) for card in wrong),
        )
