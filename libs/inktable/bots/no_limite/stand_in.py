"""A stand-in for No Limite, typed or spoken."""

from inktable.bots.stand_in import StandIn
from inktable.client import no_limite
from inktable.v1.game_pb2 import Move, View

# The chance of getting each card right, by slot. A missed card keeps everyone waiting until it falls, so the first to
# fall is missed most.
_RIGHT_SHARES = (0.6, 0.88, 0.94)
_WRONG_GUESSES = ("a blob", "scribbles", "a squashed flower", "no idea")
# With more seats than this, the review is left to time out, because every `ready` is sent to everyone.
_MOST_WHO_SAY_READY = 8


class NoLimiteStandIn(StandIn):
    _tried: frozenset[tuple[int, int]] = frozenset()

    async def next_move(self, view: View) -> Move | None:
        public, seat = view.public.no_limite, view.seat
        match public.phase:
            case no_limite.ROLL if seat == public.roller_seat:
                return no_limite.roll(self.random.choice([no_limite.PINK, no_limite.BLUE]))
            case no_limite.WILDCARD if seat == public.lead_seat:
                return no_limite.choose_line(self.random.randint(1, 5))
            case no_limite.ORDER if seat == public.lead_seat:
                cheapest_first = sorted(range(3), key=lambda card: public.cards[card].points)
                return None if public.proposed_order else no_limite.order(cheapest_first)
            case no_limite.ORDER if public.proposed_order and seat in public.drawer_seats:
                return None if seat in public.accepted_seats else no_limite.accept_order()
            case no_limite.DRAW:
                return await self._try_a_card(view)
            case no_limite.REVIEW if len(view.public.table.seats) <= _MOST_WHO_SAY_READY:
                return None if seat in public.ready_seats else no_limite.ready()
        return None

    async def _try_a_card(self, view: View) -> Move | None:
        """Tries the next card that is this seat's to try.

        A team tries each card once: its guessers share the cards out, or in spoken play its drawer takes them.
        """
        public, table = view.public.no_limite, view.public.table
        team = table.sides[table.seats[view.seat].side].seats
        drawer = next((seat for seat in public.drawer_seats if seat in team), None)
        triers = [drawer] if public.settings.spoken else [seat for seat in team if seat not in table.muted_seats]
        if drawer is None or view.seat not in triers:
            return None
        for slot, card in enumerate(public.cards):
            gone = card.fallen or card.HasField("won_by")
            if gone or triers[slot % len(triers)] != view.seat or (table.round, slot) in self._tried:
                continue
            self._tried |= {(table.round, slot)}
            right = self.random.random() < _RIGHT_SHARES[slot]
            if not public.settings.spoken:
                drawn = await self.ask(drawer, view)
                words = drawn.private.no_limite.words if drawn else ()
                return no_limite.guess(words[slot] if right and words else self.random.choice(_WRONG_GUESSES))
            if right:
                return no_limite.take_card(slot)
        return None
