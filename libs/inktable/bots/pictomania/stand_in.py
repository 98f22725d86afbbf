"""A stand-in for Pictomania."""

from inktable.bots.stand_in import StandIn
from inktable.client import pictomania
from inktable.v1.game_pb2 import Move, View

_RIGHT_SHARE = 0.65
_HASTY_SHARE = 0.05


class PictomaniaStandIn(StandIn):
    async def next_move(self, view: View) -> Move | None:
        public, guesses = view.public.pictomania, view.private.pictomania.guesses
        if public.phase != pictomania.DRAW:
            return None if view.seat in public.ready_seats else pictomania.ready()
        if view.seat in public.finished_seats:
            return None
        piles = set(range(len(view.public.table.seats))) - {view.seat, *(guess.pile for guess in guesses)}
        if not piles or self.random.random() < _HASTY_SHARE:
            return pictomania.finish()
        pile = self.random.choice(sorted(piles))
        if (theirs := await self.ask(pile, view)) is None:
            return None
        cards, number = set(range(1, 8)) - {guess.number for guess in guesses}, theirs.private.pictomania.hand.number
        if number not in cards or self.random.random() > _RIGHT_SHARE:
            number = self.random.choice(sorted(cards - {number}))
        return pictomania.guess(pile, number)
