"""Pictomania's drawings, for a finished game's gallery."""

from collections.abc import Iterator

from inktable.domain.engine.gallery import Miss, PlayedRound, funniest
from inktable.v1.deck_pb2 import Translation
from inktable.v1.game_pb2 import GalleryDrawing
from inktable.v1.pictomania_pb2 import PictomaniaPublic


def drawings_of(played: PlayedRound) -> Iterator[GalleryDrawing]:
    """A wrong number stands for the word that has it on the list that the guesser named, or else the drawer's."""
    latest = {event.pictomania.WhichOneof("kind"): event.pictomania for event in played.events}
    if "revealed" not in latest:
        return
    lists, reveal = latest["lists_shown"].lists_shown.lists, latest["revealed"].revealed
    for canvas in played.canvases:
        hand = reveal.hands[canvas.pen_seat]
        wrong = [card for card in reveal.cards if card.pile == canvas.pen_seat and card.number != hand.number]
        meant = {
            card.seat: (lists[card.symbol if card.HasField("symbol") else hand.symbol], card.number) for card in wrong
        }
        guesses = funniest(Miss(seat, listed.words[number - 1]) for seat, (listed, number) in meant.items())
        for guess in guesses:
            guess.translations.extend(_translations(*meant[guess.seats[0]]))
        yield GalleryDrawing(
            round=played.number,
            canvas_id=canvas.id,
            seat=canvas.pen_seat,
            words=[hand.word],
            wrong_guesses=guesses,
            translations=_translations(lists[hand.symbol], hand.number),
        )


def _translations(listed: PictomaniaPublic.List, number: int) -> list[Translation]:
    return [Translation(language=other.language, words=[other.words[number - 1]]) for other in listed.translations]
