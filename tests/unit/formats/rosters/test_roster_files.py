"""Rosters as forms, ticket shops and spreadsheets save them."""

from pathlib import Path

import pytest

from inktable.formats.rosters.naming import tell_apart
from inktable.formats.rosters.reading import read_people, read_roster
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import SheetError
from inktable.protocol import limits
from inktable.v1.preview_pb2 import ImportChoices
from tests.unit.formats.wordlists.test_preview import column, data_of

FILES = Path(__file__).parents[1] / "files" / "rosters"
ENGLISH = ["Tess Ward", "Omar Haddad", "June Park", "Noel Finch"]
BRAZILIAN = ["Lia Prado", "Rui Teles", "Ivo Brandão", "Bel Matos"]


def read(source, **choices):
    return read_roster(data_of(source), ImportChoices(**choices))


def names(source, **choices):
    return [person.name for person in read(source, **choices).people]


def added(source, to):
    grid = Grid(None)
    people = tell_apart(read_people(data_of(source), grid), grid, read(to).people)
    return [person.name for person in people], grid.warnings.lines()


@pytest.mark.parametrize(
    ("name", "field", "expected"),
    [
        ("form-question.csv", "name", ENGLISH),
        ("form-question.csv", "team", ["Owls", "Owls", "Foxes", "Foxes"]),
        ("gamertag.csv", "name", ["Inky", "Blot", "Smudge", "Nib"]),
        ("ticket-prefix.csv", "name", ENGLISH),
        ("chess-list.csv", "name", ["Ward, Tess", "Haddad, Omar", "Park, June", "Finch, Noel"]),
        ("chess-list.csv", "club", ["Leeds", "York", "Leeds", "York"]),
        ("long-name.csv", "name", ["Lia Prado", "Maria Aparecida Vasconcelos", *BRAZILIAN[1:3]]),
        ("long-name.csv", "full_name", ["Lia Prado", "Maria Aparecida dos Santos Vasconcelos", *BRAZILIAN[1:3]]),
        ("namesakes.csv", "name", ["Sam Lee (North)", "Sam Lee (South)", *ENGLISH[2:]]),
        ("damaged-unused-column.csv", "name", BRAZILIAN),
        ("numbered-comma.txt", "name", BRAZILIAN),
    ],
)
def test_a_file_that_was_once_misread_gives_its_people(name, field, expected):
    assert [getattr(person, field) for person in read(FILES / name).people] == expected


def test_a_header_alone_is_refused():
    with pytest.raises(SheetError, match="the roster has no names"):
        read(FILES / "header-only.csv")


def saved(header, row):
    lines = (row.format(*name.split(), n=n) for n, name in enumerate(BRAZILIAN, 1))
    return "\r\n".join([header, *lines, ""]).lstrip()


# Each has the same people, and says whether they are in the team "Corujas" and the club "Porto".
TOOLS = {
    "google forms in portuguese": (
        saved(
            "Carimbo de data/hora,Endereço de e-mail,Qual é o seu nome completo?,Qual é o seu time?,Responsável",
            "02/03/2026 10:0{n}:11,p{n}@example.org,{} {},Corujas,Eva Luz",
        ),
        "Corujas",
        "",
    ),
    "google forms in italian": (
        saved(
            "Informazioni cronologiche,Come ti chiami?,In quale squadra giochi?", "02/03/2026 10.0{n}.11,{} {},Corujas"
        ),
        "Corujas",
        "",
    ),
    "google forms in spanish": (
        saved("Marca temporal,¿Cómo te llamas?,¿De qué club eres?", "2/3/2026 10:0{n}:11,{} {},Porto"),
        "",
        "Porto",
    ),
    "microsoft forms": (
        saved(
            "ID,Start time,Completion time,Email,Name,What is your full name?,Team name",
            "{n},3/2/26 10:01,3/2/26 10:02,anonymous,,{} {},Corujas",
        ),
        "Corujas",
        "",
    ),
    "microsoft forms without a full name": (
        saved("ID,Start time,Email,Name,What is your name?", "{n},3/2/26 10:01,anonymous,,{} {}"),
        "",
        "",
    ),
    "eventbrite": (
        saved(
            "Event Name,Order #,Order Date,Buyer First Name,Buyer Last Name,First Name,Last Name,Email,Ticket Type,"
            "Attendee Status",
            "Spring Cup,90{n},2026-03-02 10:01:11,Eva,Luz,{},{},eva@example.org,Player,Attending",
        ),
        "",
        "",
    ),
    "excel in portuguese": (
        saved("Inscritos 2026;;;\r\n;;;\r\nNº;Nome do aluno;Escola;Equipe", "{n};{} {};Porto;Corujas").encode("cp1252"),
        "Corujas",
        "Porto",
    ),
    "excel in italian": (saved("Cognome;Nome;Società", "{1};{0};Porto").encode("cp1252"), "", "Porto"),
    "excel in spanish": (saved("Nombre\tApellidos\tEquipo", "{}\t{}\tCorujas").encode("utf-16"), "Corujas", ""),
    "a chess list": (
        saved("Torneo\r\nElenco iscritti\r\n\r\nN.;Tit.;Nome;ID FIDE;Elo;Circolo", "{n};;{} {};80{n};1{n}00;Porto"),
        "",
        "Porto",
    ),
    "questions of yes or no": (
        saved("Name,Do you have a team?,Team name,Club member?", "{} {},Yes,Corujas,No"),
        "Corujas",
        "",
    ),
    "a bracket site": (saved("Participant Username,Display Name,Checked In", "user{n},{} {},true"), "", ""),
    "addresses and no header": (saved("", "{} {},p{n}@example.org"), "", ""),
    "numbers with dashes": (saved("Quem vai", "{n} - {} {}"), "", ""),
    "a title right above the header": (saved("Sexta na Bia\r\nNome", "{} {}"), "", ""),
}


@pytest.mark.parametrize(("source", "team", "club"), TOOLS.values(), ids=TOOLS)
def test_columns_are_found_by_the_words_in_their_headers(source, team, club):
    assert [(each.name, each.team, each.club) for each in read(source).people] == [(n, team, club) for n in BRAZILIAN]


def test_an_unclear_roster_asks_and_takes_the_answer():
    source = saved("Teilnehmer;Verein", "{} {};Porto")
    with pytest.raises(SheetError, match='pick one of 1 "Teilnehmer", 2 "Verein" with --column name=N'):
        read(source)
    by_name = read(source, columns=[column("teilnehmer", "NAME"), column("Verein", "CLUB")])
    by_number = read(source, columns=[column("1", "NAME"), column("2", "CLUB")], heading=True)
    assert by_name == by_number
    assert ([(each.name, each.club) for each in by_name.people], by_name.warnings) == (
        [(n, "Porto") for n in BRAZILIAN],
        [],
    )
    assert "may be a heading" in read(source, columns=[column("1", "NAME")]).warnings[0]


def test_a_chosen_name_does_not_get_the_proposed_surname():
    source = "First name,Last name,Nickname\nLia,Prado,Inky"
    assert names(source, columns=[column("Nickname", "NAME")]) == ["Inky"]
    assert names(source, columns=[column("1", "NAME")]) == ["Lia Prado"]


def test_namesakes_with_no_clubs_are_numbered_and_a_form_sent_twice_counts_once():
    assert read("Ana\nBia\nANA").warnings == [
        'line 3: someone else is called "ANA" too, so this one is shown as "ANA (2)"'
    ]
    assert names("name,email\nAna,a@example.org\nAna,b@example.org\nAna,a@example.org") == ["Ana", "Ana (2)"]


def test_long_names_teams_and_clubs_stay_apart():
    club, team = "Associação Recreativa e Cultural do Bairro Alto", "The Most Honourable Society of Owls and Larks"
    rows = [f"Maria Aparecida {middle} Vasconcelos,{club},{team} {n}" for n, middle in enumerate(["Santos", "Soares"])]
    first, second = read("\n".join(["name,club,team", *rows])).people
    assert (first.name, second.name) == ("Maria Aparecida Vasconcelos", "Maria Aparecida Vasconcelos (2)")
    assert (first.club, len(first.team)) == (club, limits.NAME_CHARS)
    assert first.team != second.team


def test_a_second_roster_adds_only_the_new_people():
    new, warnings = added(FILES / "again-b.csv", to=FILES / "again-a.csv")
    assert (new, sum("already on the roster" in each for each in warnings)) == (["Duda Melo"], 3)
    for name in ("long-name.csv", "namesakes.csv"):
        assert added(FILES / name, to=FILES / name)[0] == []
    assert added("name,club\nAna Lima,West\nbia reis,", to=FILES / "again-a.csv")[0] == ["Ana Lima (West)"]
    assert added("Ana\nAna", to="Ana")[0] == ["Ana (2)"]
