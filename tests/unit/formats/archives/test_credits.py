"""When a seat changes hands, its drawings and rounds stay with whoever played them."""

from inktable.formats.archives.archive import Archive
from inktable.formats.archives.gallery import figures_of, gallery
from inktable.formats.archives.gif_gallery import panels_by_round
from inktable.formats.archives.playback import canvases_of
from inktable.formats.archives.sheet import score_sheet
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import Player
from tests.support.no_limite import no_limite
from tests.support.pictomania import drawing

DOT = {"x": [9], "y": [9], "t_ms": [0], "width": 90}


def archive_of(game, *former):
    """Ends the game, and puts a dot on each of its canvases."""
    game.table_move(game.table.host_player_id, "finish")
    players = [Player(id=name, name=name.title()) for name in (*game.names, *former)]
    archive = Archive(ArchiveLine.Header(), players, game.commits)
    chunks = [{"canvas_id": canvas.id, "sequence": 1, "stroke": DOT} for _, canvas in canvases_of(archive)]
    archive.ink.append(InkBatch(chunks=chunks, at_ms=game.commits[-1].at_ms))
    return archive


def test_a_round_is_credited_to_those_who_drew_in_it():
    game = drawing(3)
    game.play_round()
    game.start_drawing()
    game.away("caio")
    game.take_seat("eva", 2)
    game.play_round()
    game.play_round()
    archive = archive_of(game, "caio")

    sheet, lines = score_sheet(archive)
    assert (sheet["players"], sheet["former_players"]) == (["Ana", "Bia", "Eva"], [[], [], ["Caio"]])
    assert [played["players"][2] for played in sheet["rounds"]] == ["Caio", "Caio / Eva", "Eva"]
    drawers = [line[7:].partition(" drew ")[0] for line in lines if " drew " in line]
    assert (drawers[2::3], lines[-1]) == (["Caio", "Caio / Eva", "Eva"], "  Eva's seat was also held by Caio")
    figures = [figure for figure in figures_of(archive)[1] if "seat-2" in figure.name]
    assert [(figure.name, figure.caption.partition(":")[0]) for figure in figures] == [
        ("round-001-seat-2", "Caio"),
        ("round-002-seat-2-canvas-6", "Caio"),
        ("round-002-seat-2", "Eva"),
        ("round-003-seat-2", "Eva"),
    ]
    assert {f"{figure.name}.svg" for figure in figures} < gallery(archive).keys()
    assert [panels[2].drawer for _, panels in panels_by_round(archive, None)] == ["Caio", "Eva", "Eva"]


def test_taking_a_drawers_seat_during_the_review_does_not_take_the_drawing():
    game = no_limite()
    game.start_timer()
    drawer = game.names[seat := game.public.lead_seat]
    game.run_out_timer()
    game.away(drawer)
    assert game.take_seat("eva", seat)
    game.ready(*game.names)
    sheet, lines = score_sheet(archive_of(game, drawer))
    assert (sheet["players"][seat], sheet["rounds"][0]["players"][seat]) == ("Eva", drawer.title())
    assert f"drawn by {drawer.title()} for" in lines[3]
