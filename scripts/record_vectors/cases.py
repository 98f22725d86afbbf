"""The cases. Each function's name is its file's, and its docstring is the file's description."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from inktable.client import table
from inktable.protocol import wire
from inktable.v1.content_pb2 import Content
from inktable.v1.ink_pb2 import InkChunk
from inktable.v1.live_pb2 import FollowResponse, InkFrame
from inktable.v1.moderation_pb2 import RenamePlayerRequest, RenamePlayerResponse, TakeDownRequest, TakeDownResponse

from .recording import Frame, Json, Recording, as_json, stroke_part
from .scenes import NoLimite, Pictomania, Scene, SpokenNoLimite


def _stroke(x: list[int], y: list[int], colour: int = 0, width: int = 24, *, eraser: bool = False) -> Json:
    return {"x": x, "y": y, "tMs": [20 * n for n in range(len(x))], "colour": colour, "width": width, "eraser": eraser}


LINE = _stroke([100, 900], [200, 800], 0xE03131)
CURVE = _stroke([1000, 1200, 1500, 1900, 2400, 3000], [2000, 1500, 1200, 1100, 1200, 1500], 0x1C7ED6, 48)
RUBBING = _stroke([1500, 1500], [900, 1400], width=200, eraser=True)
DOTS = [_stroke([x], [y], width=96) for x, y in ((0, 0), (4095, 3071), (2000, 300), (300, 2000))]
# A field that no message has.
_UNKNOWN_FIELD = b"\xc2\x3e\x00"


def _chunk(sequence: int, stroke: Json, points: slice = slice(0, None), epoch: int = 1) -> InkChunk:
    """Returns a chunk with some of a stroke's points, which continues the stroke unless they are its first."""
    part = stroke_part(stroke | {name: stroke[name][points] for name in ("x", "y", "tMs")})
    part.continues = points.start > 0
    return InkChunk(pen_epoch=epoch, sequence=sequence, stroke=part)


def _undo(sequence: int, epoch: int = 1) -> InkChunk:
    return InkChunk(pen_epoch=epoch, sequence=sequence, undo=InkChunk.Undo())


def _clear(sequence: int) -> InkChunk:
    return InkChunk(pen_epoch=1, sequence=sequence, clear=InkChunk.Clear())


async def _inked(r: Recording, *chunks: InkChunk) -> list[Frame]:
    await r.ink(*chunks)
    return await r.arrived()


async def _moved(r: Recording) -> list[Frame]:
    await r.scene.move()
    return await r.arrived()


async def _take_down(r: Recording, content: Content) -> list[Frame]:
    await r.key.call(TakeDownRequest(content=content), TakeDownResponse)
    return await r.arrived("withheld", *(["ink"] if content.HasField("drawing") else []))


def _only(kind: str, frames: list[Frame]) -> list[Frame]:
    return [frame for frame in frames if frame.kind == kind]


async def strokes(r: Recording) -> None:
    """Chunks make strokes: continued ones, dots and erasers."""
    r.note("A stroke comes in three parts.")
    await r.deliver(await _inked(r, _chunk(0, CURVE, slice(0, 1))))
    await r.deliver(await _inked(r, _chunk(1, CURVE, slice(1, 4)), _chunk(2, CURVE, slice(4, None))))
    await r.expect([CURVE])
    r.note("A dot is a stroke. So is an eraser's, which paints white and removes no stroke.")
    await r.deliver(await _inked(r, _chunk(3, DOTS[0]), _chunk(4, RUBBING)))
    await r.expect([CURVE, DOTS[0], RUBBING])
    r.note("After a clear there is no stroke to continue, so a part that says `continues` begins one.")
    orphan = _chunk(6, LINE)
    orphan.stroke.continues = True
    await r.deliver(await _inked(r, _clear(5), orphan))
    await r.expect([LINE])


async def undo_and_clear(r: Recording) -> None:
    """An undo takes back the latest stroke or clear that still stands."""
    r.note("On a blank canvas it does nothing.")
    await r.deliver(await _inked(r, _undo(0), _chunk(1, LINE)))
    await r.expect([LINE])
    r.note("It takes back a whole stroke, not only its last part.")
    await r.deliver(await _inked(r, _chunk(2, CURVE, slice(0, 3)), _chunk(3, CURVE, slice(3, None)), _undo(4)))
    await r.expect([LINE])
    await r.deliver(await _inked(r, _chunk(5, RUBBING), _clear(6), _chunk(7, DOTS[0])))
    await r.expect([DOTS[0]])
    r.note("Three undos take back the dot, the clear and the eraser's stroke.")
    for sequence, left in ((8, []), (9, [LINE, RUBBING]), (10, [LINE])):
        await r.deliver(await _inked(r, _undo(sequence)))
        await r.expect(left)


async def repeats(r: Recording) -> None:
    """A frame that comes again changes nothing, and an old view does not replace a newer one."""
    first, second = await _moved(r), await _moved(r)
    ink = await _inked(r, _chunk(0, LINE), _chunk(1, CURVE, slice(0, 3)), _chunk(2, CURVE, slice(3, None)))
    undo = await _inked(r, _chunk(3, DOTS[0]), _undo(4))
    await r.deliver(first + second + ink + undo)
    await r.expect([LINE, CURVE])
    r.note("The same frames come again, with the older update last.")
    await r.deliver(second + first + undo + ink + _only("chat", r.opening))
    await r.expect([LINE, CURVE])


async def ink_out_of_order(r: Recording) -> None:
    """Chunks apply in order of pen epoch and then of sequence, however they arrive."""
    chunks = [_chunk(8, CURVE, slice(0, 3)), _chunk(9, CURVE, slice(3, None)), _chunk(10, LINE), _undo(11)]
    start, rest, line, undo = [await _inked(r, chunk) for chunk in chunks]
    r.note("An undo comes before its stroke, and a stroke's end before its start.")
    await r.deliver(undo + rest + line + start)
    await r.expect([CURVE])
    r.note("A higher epoch is later, whatever the sequence. These two epochs differ as integers, but not as doubles.")
    earlier = await _inked(r, _chunk(1, DOTS[0], epoch=2**53))
    await r.deliver(await _inked(r, _chunk(0, DOTS[1], epoch=2**53 + 1)) + earlier)
    await r.expect([CURVE, DOTS[0], DOTS[1]])


async def ink_gap(r: Recording) -> None:
    """A client asks for nothing when ink is missing. It comes late, or with the next connection."""
    line, late, dot = [await _inked(r, _chunk(n, stroke)) for n, stroke in enumerate((LINE, CURVE, DOTS[0]))]
    r.note("Sequence 1 is missing. Show the rest, and do not wait for it.")
    await r.deliver(line + dot)
    await r.expect([LINE, DOTS[0]])
    await r.deliver(late)
    await r.expect([LINE, CURVE, DOTS[0]])
    r.note("This dot is shown but never stored, as when its gateway dies and its drawer does not send it again.")
    unstored = _chunk(3, DOTS[1])
    unstored.canvas_id = r.scene.canvas_id
    await r.deliver([Frame.of(FollowResponse(ink=InkFrame(game_id=r.scene.game_id, chunks=[unstored])))])
    await r.expect([LINE, CURVE, DOTS[0], DOTS[1]])
    await r.disconnect()
    await r.ink(_undo(0, epoch=2), _chunk(1, RUBBING, epoch=2))
    r.note("The new connection brings all of the round's ink, which replaces yours. The undo is of the first dot.")
    await r.deliver(await r.connect())
    await r.expect([LINE, CURVE, RUBBING])


async def version_gap(r: Recording) -> None:
    """If an update's `afterVersion` is above your version, `ListEvents` has the events in between."""
    _, second, third = [await _moved(r) for _ in range(3)]
    r.note("One update is lost. The answer runs past the next, so it also holds the events of the one after that.")
    await r.deliver(second + third)
    await r.expect()
    await r.disconnect()
    await r.scene.move()
    r.note("A move was made meanwhile. A connection's first update has no events.")
    await r.deliver(await r.connect())
    await r.expect()
    r.note("Nothing happens during this break, so there is nothing to ask for.")
    await r.reconnect()
    await r.expect()


async def resume(r: Recording) -> None:
    """After reconnecting, send again each move with no answer and each chunk that was not stored, unchanged."""
    await r.reach_server(chunks=[r.draw(DOTS[0])])
    await r.catch_up("ink")
    await r.expect(DOTS[:1])
    r.note("The server gets this dot and this move, but nothing more reaches the client.")
    await r.reach_server(chunks=[unconfirmed := r.draw(DOTS[1])])
    move = await r.scene.request_for(r.scene.drawers_move)
    move.request_id = "move-1"
    r.play(move)
    await r.reach_server(moves=[move])
    await r.arrived("answer")
    r.note("This dot does not reach the server.")
    lost = r.draw(DOTS[2])
    await r.disconnect()
    await r.deliver(await r.connect())
    r.note("The move keeps its request id, and the two dots keep the first connection's pen epoch.")
    r.must_send([move], [unconfirmed, lost])
    await r.reach_server([move], [unconfirmed, lost])
    await r.catch_up("answer", "ink")
    await r.expect(DOTS[:3])
    r.note("New ink has the new pen epoch.")
    await r.reach_server(chunks=[r.draw(DOTS[3])])
    await r.catch_up("ink")
    await r.expect(DOTS)
    r.note("All is answered and stored, so nothing is sent again.")
    await r.reconnect()
    await r.expect(DOTS)


async def pause(r: Recording) -> None:
    """Ink that a pause refused is sent again when the game resumes, and not before."""
    await r.scene.play(r.scene.host, table.pause())
    paused = await r.arrived()
    r.note("The host pauses while this dot is on its way.")
    await r.reach_server(chunks=[dot := r.draw(DOTS[0])])
    await r.deliver(paused + await r.arrived("inkRefused") + paused)
    r.note("An SDK may show its own ink before the server has it, so this step leaves the canvas out.")
    r.ignore_canvas()
    await r.expect()
    await r.scene.play(r.scene.host, table.resume())
    await r.catch_up()
    r.must_send(chunks=[dot])
    await r.reach_server(chunks=[dot])
    await r.catch_up("ink")
    await r.expect(DOTS[:1])


async def new_round(r: Recording) -> None:
    """A new round has new canvases, and the last round's ink is dropped."""
    await r.deliver(await _inked(r, _chunk(0, LINE)))
    await r.expect([LINE])
    r.shows(r.scene.canvas_id, [])
    await r.scene.end_round()
    await r.scene.start_drawing()
    r.note("Only the last of the updates up to the next drawing is kept here.")
    await r.deliver(_only("game", await r.arrived())[-1:])
    await r.expect([])


async def new_game(r: Recording) -> None:
    """A rematch comes on the same connection. Its versions start again, and it has none of the last game's ink."""
    scene = r.scene
    await r.deliver(ink := await _inked(r, _chunk(0, LINE)))
    await scene.play(scene.host, table.abandon())
    await r.catch_up()
    await scene.start_game()
    await r.catch_up()
    r.note("Canvas ids start again too, so ink counts only if its `gameId` is the view's.")
    await r.deliver(ink)
    r.note("An old room does not replace a newer one.")
    await r.deliver(_only("room", r.opening))
    await r.expect([])
    await r.disconnect()
    await scene.play(scene.host, table.abandon())
    await scene.start_game()
    r.note("That game ended and another began while the client was away, so it asks for the events that it missed.")
    await r.deliver(await r.connect())
    await r.expect([])


async def unknown_kinds(r: Recording) -> None:
    """Skip a kind of frame, a field or a kind of chunk that you do not know. The script adds these as field 1000."""
    await r.deliver([Frame(_UNKNOWN_FIELD, {"fromTheFuture": {}})])
    for frame in await _moved(r):
        await r.deliver([Frame(frame.binary + _UNKNOWN_FIELD, frame.json | {"fromTheFuture": {}})])
    await r.deliver(await _inked(r, _chunk(0, LINE), _chunk(1, DOTS[0])))
    r.note("The unknown chunk is no stroke, so the undo after it takes back the dot.")
    game_id, key = r.scene.game_id, InkChunk(canvas_id=r.scene.canvas_id, pen_epoch=1, sequence=2)
    chunk = wire.tag(InkFrame.CHUNKS_FIELD_NUMBER) + wire.sized(key.SerializeToString() + _UNKNOWN_FIELD)
    ink = wire.tag(FollowResponse.INK_FIELD_NUMBER) + wire.sized(InkFrame(game_id=game_id).SerializeToString() + chunk)
    await r.deliver([Frame(ink, {"ink": {"gameId": game_id, "chunks": [as_json(key) | {"fromTheFuture": {}}]}})])
    await r.deliver(await _inked(r, _undo(3)))
    await r.expect([LINE])


async def withheld_drawing(r: Recording) -> None:
    """A canvas that is taken down is blank, takes no more ink, and gets none from its drawer."""
    scene = r.scene
    await r.reach_server(chunks=[r.draw(DOTS[0])])
    await r.deliver(first := await r.arrived("ink"))
    await r.expect(DOTS[:1])
    r.note("This dot does not reach the server.")
    r.draw(DOTS[1])
    frames = await _take_down(r, Content(drawing=Content.Drawing(game_id=scene.game_id, canvas_id=scene.canvas_id)))
    r.note("The server also sends a last `clear`, for clients that skip `withheld`. It is left out here.")
    await r.deliver(_only("withheld", frames) + _only("ink", first))
    await r.expect([])
    r.note("The unstored dot is not sent again.")
    await r.disconnect()
    await r.deliver(await r.connect() + await r.arrived("withheld", "ink"))
    await r.expect([])
    await scene.play(scene.host, table.abandon())
    await r.catch_up()
    await scene.start_game()
    r.note("Nothing is withheld from the next game.")
    await r.catch_up()
    await r.expect([])


async def withheld_guess(r: Recording) -> None:
    """A guess that is taken down loses its text at once, though the game has no new version."""
    game_id, first = r.scene.game_id, await r.scene.move()
    await r.catch_up()
    await r.expect()
    await r.deliver(await _take_down(r, Content(guess=Content.Guess(game_id=game_id, guess_id=first))))
    await r.expect()
    second = await r.scene.move()
    await r.arrived()
    update, answer = await _moved(r), await r.list_events(game_id, first)
    await r.deliver(await _take_down(r, Content(guess=Content.Guess(game_id=game_id, guess_id=second))))
    r.note("This update and this answer were made before the second takedown, and still have that guess's text.")
    await r.deliver(update, answer)
    await r.expect()


async def renamed(r: Recording) -> None:
    """A new name goes into the room's members, the game's players and the chat, with no new version."""
    await r.key.call(RenamePlayerRequest(player_id=r.scene.host.player_id, name="Zoë Иванова"), RenamePlayerResponse)
    await r.deliver(_only("renamed", await r.arrived("renamed"))[:1])
    await r.expect()


@dataclass(frozen=True)
class Case:
    script: Callable[[Recording], Awaitable[None]]
    # Whether the client is the drawer's. Otherwise it is a player's who sees the drawing.
    as_drawer: bool = False
    scenes: tuple[type[Scene], ...] = (Pictomania, NoLimite)


CASES = (
    *map(Case, (strokes, undo_and_clear, repeats, ink_out_of_order, ink_gap, version_gap)),
    *map(Case, (new_round, new_game, unknown_kinds, renamed)),
    *(
        Case(script, as_drawer=True, scenes=(Pictomania, SpokenNoLimite))
        for script in (resume, pause, withheld_drawing)
    ),
    Case(withheld_guess, scenes=(NoLimite,)),
)
