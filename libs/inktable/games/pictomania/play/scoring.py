"""Reveals a round's guess cards, and scores them."""

from collections import Counter

from inktable.v1.game_log_pb2 import GameState
from inktable.v1.pictomania_pb2 import PictomaniaPublic, PictomaniaReveal


def resolve_piles(state: GameState) -> PictomaniaReveal:
    public = state.public.pictomania
    seats = [private.pictomania for private in state.private]
    reveal = PictomaniaReveal(hands=[seat.hand for seat in seats])
    tokens_left = [list(public.tokens) for _ in seats]
    for placed in public.placed:
        guess = next(guess for guess in seats[placed.seat].guesses if guess.pile == placed.pile)
        token = tokens_left[placed.pile].pop(0) if guess.number == seats[placed.pile].hand.number else 0
        card = reveal.cards.add(seat=placed.seat, pile=placed.pile, number=guess.number, token=token)
        if guess.HasField("symbol") and state.public.table.ruleset_version > 1:
            card.symbol = guess.symbol
    centre = Counter(card.seat for card in reveal.cards if not card.token).most_common(2)
    if centre and (len(centre) == 1 or centre[0][1] > centre[1][1]):
        reveal.black_sheep = centre[0][0]
    return reveal


def score_items(public: PictomaniaPublic, seat: int) -> dict[str, int]:
    reveal = public.reveal
    given = sum(card.token for card in reveal.cards if card.pile == seat)
    items = {
        "received": sum(card.token for card in reveal.cards if card.seat == seat),
        "kept": given - sum(public.tokens),
    }
    bonus = dict(zip(public.finished_seats, public.tokens, strict=False)).get(seat)
    if bonus is None:
        return items
    if reveal.HasField("black_sheep") and reveal.black_sheep == seat:
        return items | {"black_sheep": -bonus}
    return items | {"bonus": bonus if given else 0}
