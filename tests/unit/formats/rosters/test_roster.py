import io
import random

import openpyxl
import pytest

from inktable.formats.rosters.reading import read_roster
from inktable.formats.sheets.report import Place, SheetError
from inktable.protocol import limits

PEOPLE = [("Ana Luz", "Red", 2, "Porto"), ("João Sá", "", 0, "")]


def people(text):
    return [person[:4] for person in read_roster(text.encode()).people]


def names(text):
    return [name for name, *_ in people(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Ana\nBia\nCaio",
        "\ufeff Ana \r\n\r\nBia\r\nCaio\r\n",
        "Ana, Bia, Caio",
        "Ana;Bia;Caio;",
        "Ana,\nBia,\nCaio",
        "Players: Ana, Bia, Caio",
        "1. Ana\n2) Bia\n3 - Caio\n4.",
        "Futebol de quinta\n1- Ana\n2- Bia\n3- Caio\n4-\n5-",
        "1 Ana\n2 Bia\n3 Caio",
        "#1 Ana\n#2 Bia\n#3 Caio",
        "1\tAna\n2\tBia\n3\tCaio",
        "- Ana\n* Bia\n• Caio",
        "Coming on Friday:\nAna\nBia\nCaio",
        "Friday at Bia's\n1. Ana\n2. Bia\n3. Caio",
        "Torneio de verão\n\nAna\nBia\nCaio",
        "# who is coming\nAna # late\n#Davi\nBia\nCaio",
        "Jogadores\nAna\nBia\nCaio",
        "Name\nAna, Bia, Caio",
        "| # | Name |\n|---|---|\n| 1 | Ana |\n| 2 | Bia |\n| 3 | Caio |",
        "Name,Time\nAna,19:30\nBia,19:45\nCaio,",
        "Carimbo de data/hora,Qual é o seu nome?\n1/2/2026,Ana\n1/2/2026,Bia\n2/2/2026,Caio",
    ],
)
def test_a_list_of_names_is_read_as_people_write_it(text):
    assert people(text) == [(name, "", 0, "") for name in ("Ana", "Bia", "Caio")]


@pytest.mark.parametrize(
    "text",
    [
        "name,team,seed,club\nAna Luz,Red,2,Porto\nJoão Sá,,,",
        "CLUBE;Cabeça de chave;Time;Nome\nPorto;2,0;Red;Ana Luz\n;;;\n-;-;-;João Sá",
        "Cognome\tNome\tSquadra\tCircolo\tTesta di serie\nLuz\tAna\tRed\tPorto\t2º\nSá\tJoão",
        "Nombre;Apellidos;Equipo;Club;Cabeza de serie\nAna;Luz;Red;Porto;2\nJoão;Sá",
        "Players\n\n#,First name,Last_Name,Team (optional),Seed,Club\n1,Ana,Luz,Red,2.0,Porto\n# late\n2,João,Sá\n3,,",
        "Player,Team,Rank,Club\nAna Luz,Red,#2,Porto\nPlayer,Team,Rank,Club\nJoão Sá\nTotal,,2",
        "Full name,First name,Surname,Team,Seed,Club\nAna Luz,Ana,Luz,Red,2,Porto\nJoão Sá,,",
    ],
)
def test_columns_are_found_by_their_headers(text):
    assert people(text) == PEOPLE


def test_a_workbook_is_read_from_its_sheet_with_a_header():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Bring pencils"])
    sheet = book.create_sheet("Entries")
    for row in [["Summer cup"], [], ["Name", "Team", "Seed", "Club"], ["Ana Luz", "Red", 2.0, "Porto"], ["João Sá"]]:
        sheet.append(row)
    book.save(stream)
    roster = read_roster(stream.getvalue())
    assert [person[:4] for person in roster.people] == PEOPLE
    assert roster.people[1].place == Place(5, "Entries", row=5, column=1)
    assert roster.warnings == ['the sheet "Sheet" is left out']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Silva, Ana\nSouza, Bia\nCaio", ["Silva, Ana", "Souza, Bia", "Caio"]),
        ("Name\nSilva, Ana\nSouza, Ana", ["Silva, Ana", "Souza, Ana"]),
        ('name,club\n"Silva, Ana",Porto', ["Silva, Ana"]),
        ("=1+1\n#1 Fan\n50 Cent\n-Ana-", ["=1+1", "#1 Fan", "50 Cent", "-Ana-"]),
        ("name\n#hash\n007", ["#hash", "007"]),
        ("Ana\nBia\nCaio\nDavi\nPlayer\nEva", ["Ana", "Bia", "Caio", "Davi", "Player", "Eva"]),
        ("Nick\nAna\nBia", ["Nick", "Ana", "Bia"]),
        ("Nick Fury\nAna Luz", ["Nick Fury", "Ana Luz"]),
        ("Ana, Player, Bia", ["Ana", "Player", "Bia"]),
        ("name,club\nAna,Porto\nTotal,Braga", ["Ana", "Total"]),
    ],
)
def test_odd_names_stay_whole(text, expected):
    assert names(text) == expected


def test_a_name_that_starts_with_a_hash_keeps_its_columns():
    assert people('name,club,seed\n#1 Fan,"Porto, Foz",3') == [("#1 Fan", "", 3, "Porto, Foz")]


@pytest.mark.parametrize(("text", "seed"), [("3.0", 3), ("3rd", 3), ("３", 3), ("1,200", 1200), ("1.2E+03", 1200)])
def test_a_seed_is_read_as_spreadsheets_show_it(text, seed):
    assert people(f"name;seed\nAna;{text}") == [("Ana", "", seed, "")]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("name,e-mail\nAna,ana@example.org", 'line 1: the column "e-mail" is left out'),
        ("name,club\nAna,Porto\n,Braga", "line 3: the row has no name"),
        ("Silva, Ana", 'line 1: "Silva, Ana" is read as two entries'),
        ("Friday\n\nAna\nBia", 'line 1: "Friday" is read as a name'),
        ("Ana\nPlayer\nBia", 'line 1: "Ana" is read as a heading'),
        ("Ana\nBia\tRed\nCaio", 'line 2: "Bia Red" is read as one entry'),
        ("Ana Luz, Porto\nBia Reis, Braga\nCaio Dias, Faro", 'line 1: "Ana Luz, Porto" is read as one entry'),
        ("who,team\nAna,Red", 'line 1: the names are taken from "who"; pick another of 1 "who", 2 "team"'),
        ("name,player\nAna,Bia", 'line 1: the names are taken from "name"'),
        ("Teilnehmer\nAna Luz\nBia Reis", 'line 1: "Teilnehmer" is read as a name'),
        ("Who is coming?\nAna\nBia", 'line 1: "Who is coming?" is read as a name'),
        ("1) Ana\n2) Bia\n\nReservas\n1) Caio", 'line 4: "Reservas" is read as a name'),
        ("Ana\n#Bia", 'line 2: "#Bia" is read as a heading or a comment'),
    ],
)
def test_a_guess_gets_a_warning(text, warning):
    (given,) = read_roster(text.encode()).warnings
    assert given.startswith(warning)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the roster has no names"),
        ("name,team", "the roster has no names"),
        ("Ana,Red\nBia,Red", 'line 1: it is unclear .* pick one of 1 "Ana", 2 "Red" with --column name=N'),
        ("name,club\nSilva, Ana,Porto", "line 2: .* put double quotes around a name"),
        ("Ana,Player\nBia,Player", "it is unclear which column"),
        ("name,seed\nAna,2.5", 'line 2: the seed "2.5" must be a whole number'),
        ("name,seed\nAna,1.000", 'line 2: the seed "1.000"'),
        ("name,seed\nAna,-1", 'line 2: the seed "-1"'),
        (f"name,seed\nAna,{limits.HIGHEST_SEED + 1}", "line 2: the seed"),
        (f"Ana\n{'x' * (limits.FULL_NAME_CHARS + 1)}", "line 2: .* at most 120 characters"),
        (f"name,club\nAna,{'x' * (limits.FULL_NAME_CHARS + 1)}", "line 2: .* is too long"),
        ("Ana\n#N/A", "line 2: .* is a formula's error"),
        ("Ana\n\x1b]0;Bia\x07", "control characters"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(SheetError, match=message):
        read_roster(text.encode())


def test_a_roster_has_a_limit():
    full = "".join(f"Player {number}\n" for number in range(limits.ENTRANTS_PER_TOURNAMENT))
    assert len(names(full)) == limits.ENTRANTS_PER_TOURNAMENT
    with pytest.raises(SheetError, match="line 1025: the roster has more than 1,024 names"):
        names(full + "Ana")


def test_any_text_gives_names_or_a_sheet_error():
    fragments = [
        *',,;\t|"#:- \n\n\n',
        "name",
        "team",
        "seed",
        "surname",
        "first name",
        "Ana",
        "Bia",
        "1",
        "1. ",
        "total",
    ]
    luck, read = random.Random(1), 0
    for _ in range(2000):
        try:
            found = names("".join(luck.choices(fragments, k=luck.randint(1, 14))))
        except SheetError:
            continue
        read += 1
        assert all(name and name == name.strip() for name in found)
    assert read > 500
