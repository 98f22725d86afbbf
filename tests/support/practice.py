"""A player of practice games, who always makes the same moves."""

from inktable.client import no_limite, pictomania
from inktable.formats.archives.archive import parse_archive
from inktable.protocol.ink.chunks import key_of

VARYING = ("at_ms", "started_ms", "deadline_ms", "room_id", "player_id")
STROKE = [(100, 100, 0), (900, 900, 40)]


def next_move(view):
    """The move that the game waits for, if any. In No Limite it guesses each card once, and wrongly."""
    seat, table = view.seat, view.public.table
    if view.public.HasField("pictomania"):
        public = view.public.pictomania
        if public.phase != pictomania.DRAW:
            return None if seat in public.ready_seats else pictomania.ready()
        if not view.private.pictomania.guesses:
            return pictomania.guess((seat + 1) % len(table.seats), table.round)
        return None if seat in public.finished_seats else pictomania.finish()
    public = view.public.no_limite
    match public.phase:
        case no_limite.ROLL if seat == public.roller_seat:
            return no_limite.roll(no_limite.PINK)
        case no_limite.WILDCARD if seat == public.lead_seat:
            return no_limite.choose_line(2)
        case no_limite.ORDER if seat == public.lead_seat:
            return None if public.proposed_order else no_limite.order([2, 0, 1])
        case no_limite.ORDER if seat in public.drawer_seats and public.proposed_order:
            return None if seat in public.accepted_seats else no_limite.accept_order()
        case no_limite.DRAW if seat not in table.muted_seats:
            plays = any(table.seats[drawer].side == table.seats[seat].side for drawer in public.drawer_seats)
            made = sum(guess.seat == seat for guess in (*public.guesses, *view.private.no_limite.team_guesses))
            is_due = made == sum(card.HasField("won_by") for card in public.cards)
            return no_limite.guess("no idea") if plays and is_due else None
        case no_limite.REVIEW if seat not in public.ready_seats:
            return no_limite.ready()
    return None


async def play_out(live, until=lambda view: False):
    """Plays to the game's end, or until the condition holds."""
    drawn_on = set()
    await live.wait_for(lambda: live.view.game_id)
    while not (view := live.view).public.table.HasField("ending") and not until(view):
        if (canvas := live.my_canvas) is not None and canvas not in drawn_on:
            drawn_on.add(canvas)
            await live.draw(canvas, STROKE)
        if (move := next_move(view)) is not None:
            await live.play(move, view)
        else:
            await live.wait_for(lambda: live.view is not view)
    return view


def without(message, *names):
    """Clears the fields with these names, at any depth."""
    for field, value in message.ListFields():
        if field.name in names:
            message.ClearField(field.name)
        elif field.message_type is not None:
            for part in value if field.is_repeated else [value]:
                without(part, *names)
    return message


def course_of(archive_text):
    """All that must be the same in two games: every event less its times and ids, and the opponents' ink."""
    archive = parse_archive(archive_text)
    events = [without(logged, *VARYING) for commit in archive.commits for logged in commit.events]
    ink = {key_of(chunk): chunk for batch in archive.ink for chunk in batch.chunks if chunk.pen_epoch == 1}
    return events, ink
