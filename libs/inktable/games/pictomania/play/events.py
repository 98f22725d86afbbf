"""Applies Pictomania's events."""

from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import Event
from inktable.v1.pictomania_pb2 import PICTOMANIA_PHASE_DRAW, PICTOMANIA_PHASE_REVEAL, PICTOMANIA_PHASE_STUDY


def evolve(state: GameState, wrapped: Event) -> None:
    event, public = wrapped.pictomania, state.public.pictomania
    match event.WhichOneof("kind"):
        case "set_up":
            public.settings.CopyFrom(event.set_up.settings)
            public.tokens.extend(event.set_up.tokens)
        case "lists_used":
            state.hidden.pictomania.used_lists.extend(event.lists_used.indexes)
        case "lists_shown":
            public.phase = PICTOMANIA_PHASE_STUDY
            del public.lists[:], public.ready_seats[:], public.placed[:], public.finished_seats[:]
            public.ClearField("reveal")
            public.lists.extend(event.lists_shown.lists)
            for private in state.private:
                private.Clear()
        case "readied":
            public.ready_seats.append(event.readied.seat)
        case "hand_dealt":
            state.private[event.hand_dealt.seat].pictomania.hand.CopyFrom(event.hand_dealt.hand)
        case "drawing_began":
            public.phase = PICTOMANIA_PHASE_DRAW
            del public.ready_seats[:]
        case "card_placed":
            public.placed.append(event.card_placed)
        case "guess_noted":
            state.private[event.guess_noted.seat].pictomania.guesses.append(event.guess_noted.guess)
        case "finished":
            public.finished_seats.append(event.finished.seat)
        case "revealed":
            public.phase = PICTOMANIA_PHASE_REVEAL
            public.reveal.CopyFrom(event.revealed)
