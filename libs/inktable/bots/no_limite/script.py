"""The opponents in a practice game of No Limite."""

from collections.abc import Iterator

from inktable.bots.script import AwaitInk, Draw, Play, Scene, Step
from inktable.client import no_limite
from inktable.games.no_limite.play.cards import LINES_PER_COLOUR
from inktable.games.no_limite.setup import SLOTS

# No word of the sketchbook is like these, so they are wrong whatever the cards are.
WRONG_GUESSES = {"en": "a squiggle", "pt-BR": "um rabisco", "it": "uno scarabocchio", "es": "un garabato"}


def no_limite_script(scene: Scene) -> Iterator[Step]:
    public, chance = scene.public.no_limite, scene.chance("choice")
    match public.phase:
        case no_limite.ROLL if public.roller_seat != scene.player:
            yield Play(public.roller_seat, no_limite.roll(chance.choice([no_limite.PINK, no_limite.BLUE])), "roll")
        case no_limite.WILDCARD if public.lead_seat != scene.player:
            yield Play(public.lead_seat, no_limite.choose_line(1 + chance.below(LINES_PER_COLOUR)), "line")
        case no_limite.ORDER if public.proposed_order:
            yield from _accept_order(scene)
        case no_limite.ORDER if public.lead_seat != scene.player:
            yield Play(public.lead_seat, no_limite.order(chance.sample(range(SLOTS), SLOTS)), "order")
        case no_limite.DRAW:
            yield from _play_next_card(scene)
        case no_limite.REVIEW if scene.player in public.ready_seats:
            # After a challenge, everyone must be ready again.
            name = "ready-again" if public.HasField("challenger_seat") else "ready"
            yield from (
                Play(seat, no_limite.ready(), name) for seat in scene.opponents if seat not in public.ready_seats
            )


def _accept_order(scene: Scene) -> Iterator[Play]:
    public = scene.public.no_limite
    waiting = [seat for seat in public.drawer_seats if seat != public.lead_seat and seat not in public.accepted_seats]
    if scene.player not in waiting:
        # A new proposal must be accepted anew, even one that was made before.
        yield from (Play(seat, no_limite.accept_order(), f"accept-{scene.version}") for seat in waiting)


def _play_next_card(scene: Scene) -> Iterator[Step]:
    """Draws the card that falls next. Once the player has had their go at it, an opponent misses it, then takes it."""
    public, table = scene.public.no_limite, scene.table
    slot = next(slot for slot, card in enumerate(public.cards) if not card.fallen and not card.HasField("won_by"))
    word = scene.private[public.lead_seat].no_limite.words[slot]
    for seat in public.drawer_seats:
        if seat != scene.player and (canvas_id := scene.canvas_of(seat)) is not None:
            yield Draw(seat, canvas_id, word, slot)
    teams = [table.sides[table.seats[drawer].side].seats for drawer in public.drawer_seats]
    guessers = [seat for team in teams for seat in team if seat not in table.muted_seats]
    if scene.player in guessers:
        guessers.remove(scene.player)
        if _guesses_by_player(scene) <= sum(card.HasField("won_by") for card in public.cards):
            return
    elif (canvas_id := scene.canvas_of(scene.player)) is not None:
        team = table.sides[table.seats[scene.player].side].seats
        yield AwaitInk(next(seat for seat in team if seat != scene.player), canvas_id)
    if guessers:
        seat = scene.chance(f"guesser/{slot}").choice(guessers)
        yield Play(seat, no_limite.guess(WRONG_GUESSES[scene.language]), f"miss-{slot}")
        yield Play(seat, no_limite.guess(word), f"take-{slot}")


def _guesses_by_player(scene: Scene) -> int:
    shown = (*scene.public.no_limite.guesses, *scene.private[scene.player].no_limite.team_guesses)
    return sum(guess.seat == scene.player for guess in shown)
