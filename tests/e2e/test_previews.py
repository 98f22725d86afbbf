"""A word list or a roster is shown and corrected before it counts."""

from inktable.protocol import limits
from inktable.v1 import preview_pb2 as api
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.tournament_pb2 import AddEntrantsRequest, AddEntrantsResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.game import refused
from tests.support.platform import call
from tests.support.tables import pictomania_room
from tests.unit.formats.rosters.test_roster_files import FILES
from tests.unit.formats.wordlists.test_preview import column

LONG_NAME = "Maria Aparecida dos Santos Vasconcelos"


async def new_tournament(guest):
    return await (await guest()).create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))


async def test_a_large_list_is_sent_once_and_then_corrected_and_imported(guest):
    host = await guest()
    room = await host.create_room("no-limite")
    data = "".join(f"a kite with the mark {n} - uma pipa com a marca {n}\n" for n in range(3_500)).encode()
    assert len(data) > limits.UPLOAD_PART_BYTES
    first = await host.preview_deck(room.id, data)
    assert (first.preview.count, len(first.preview.rows), first.preview.separator) == (3_500, limits.PREVIEW_ROWS, "-")

    turned = (await host.preview_deck(room.id, first.file_id, first_row=201)).preview
    assert (turned.rows[0].number, turned.warnings) == (201, first.preview.warnings)

    choices = api.ImportChoices(columns=[column("2")], dropped_rows=[1], language="pt-BR")
    choices.edits.add(row=3_500, column=2, text="pipa")
    last = (await host.preview_deck(room.id, first.file_id, choices=choices, first_row=3_500)).preview
    assert (last.count, [row.entries for row in last.rows], last.warnings) == (3_499, [["pipa"]], [])
    imported = await host.import_deck(room.id, first.file_id, choices=choices)
    assert (imported.deck.word_count, imported.deck.language, imported.language_guessed) == (3_499, "pt-BR", False)


async def test_a_file_id_stands_only_for_its_own_file_and_sender(guest):
    sender, other = await guest(), await guest()
    file_id = (await sender.preview_deck(None, b"kite", game="no-limite")).file_id
    assert (await sender.import_deck(None, file_id, game="no-limite")).deck.word_count == 1
    with refused("INVALID_FIELD"):
        await other.preview_deck(None, file_id, game="no-limite")
    await sender.preview_deck(None, b"drum", game="no-limite")
    for gone in (file_id, "nonsense"):
        with refused("INVALID_FIELD") as caught:
            await sender.import_deck(None, gone, game="no-limite")
        assert caught.value.metadata["field"] == "file_id"


async def test_an_import_without_choices_warns_in_english_and_with_codes(platform):
    imported = await (await platform("games")).import_deck(None, b"cat = gato\ndog = cachorro", game="no-limite")
    warning, guess = imported.coded_warnings
    assert (warning.code, warning.values["column"]) == (api.IMPORT_WARNING_CODE_COLUMN_GUESSED, "cat")
    assert (imported.warnings, imported.language_guessed) == ([warning.message, guess.message], True)


async def test_a_list_whose_spelling_does_not_tell_is_taken_to_be_in_the_rooms_language(guest):
    host, data = await guest(), b"gato\nbola\ncasa\nmesa\npato"
    room = await host.create_room(
        RoomSettings(game=(await host.create_room("no-limite")).settings.game, deck="no-limite-pt-BR")
    )
    shown = (await host.preview_deck(room.id, data)).preview
    assert (shown.language, shown.language_guessed) == ("pt-BR", True)
    assert (await host.import_deck(room.id, data)).deck.language == "pt-BR"
    assert (await host.preview_deck(None, data, game="no-limite")).preview.language == "it"


async def test_a_rosters_preview_adds_nobody_and_its_choices_do(guest):
    desk, roster = await new_tournament(guest), b"Ana;Porto\nBia;Braga"
    (warning,) = (await desk.preview_roster(roster)).warnings
    assert (warning.code, warning.blocking) == (api.IMPORT_WARNING_CODE_COLUMN_NEEDED, True)
    choices = api.ImportChoices(columns=[column("1", "NAME"), column("2", "CLUB")])
    assert (await desk.preview_roster(roster, choices)).count == 2
    assert not (await desk.get()).entrants
    with refused("NOT_ARBITER"):
        await (await guest()).tournament(desk.id).preview_roster(roster)
    entrants = (await desk.add_entrants(roster, choices)).tournament.entrants
    assert [(each.name, each.club) for each in entrants] == [("Ana", "Porto"), ("Bia", "Braga")]


async def test_a_second_roster_adds_the_new_people_once_and_reports_the_rest(guest):
    desk, second = await new_tournament(guest), (FILES / "again-b.csv").read_bytes()
    await desk.add_entrants((FILES / "again-a.csv").read_bytes())
    assert (await desk.preview_roster(second)).count == 1
    request = AddEntrantsRequest(request_id="again", tournament_id=desk.id, roster=second)
    for _ in range(2):
        added = await desk.client.call(request, AddEntrantsResponse)
        assert [each.name for each in added.tournament.entrants[2:]] == ["Caio Dias", "Duda Melo"]
        assert [each.code for each in added.coded_warnings] == [api.IMPORT_WARNING_CODE_ALREADY_ENTERED] * 3
    assert (await desk.add_entrants(second)).tournament.version == added.tournament.version


async def test_a_whole_name_is_for_arbiters_only_and_is_erased_with_its_player(guest, platform):
    desk, roster = await new_tournament(guest), f"{LONG_NAME}\nSam Lee\nSam Lee".encode()
    for _ in range(2):
        tournament = (await desk.add_entrants(roster)).tournament
    assert [(link.name, link.full_name) for link in await desk.links()] == [
        ("Maria Aparecida Vasconcelos", LONG_NAME),
        ("Sam Lee", ""),
        ("Sam Lee (2)", "Sam Lee"),
    ]
    assert "Santos" not in str(tournament) + await desk.export()
    await call(await platform("moderation"), "ErasePlayer", player_id=tournament.entrants[0].player_id)
    assert (await desk.links())[0].full_name == ""
