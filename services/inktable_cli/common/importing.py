"""The options with which a command reads a word list or a roster, and how it shows a preview."""

import json
from dataclasses import dataclass
from typing import Annotated, ClassVar

import typer
from google.protobuf.json_format import MessageToDict

from inktable.infra.runtime.errors import StartupError
from inktable.v1 import preview_pb2 as api
from inktable_cli.common.output import counted, print_safely, warn


def _columns_option(roles: str) -> typer.models.OptionInfo:
    help = f"What a column holds: {roles} or unused. The column is a name or a number from 1. Repeat it for each role."
    return typer.Option("--column", metavar="ROLE=COLUMN", help=help, show_default=False)  # type: ignore[no-any-return]


WordColumns = Annotated[list[str] | None, _columns_option("word (the default), category, points, synonyms, short")]
NameColumns = Annotated[list[str] | None, _columns_option("name (the default), surname, team, club, seed")]
Separator = Annotated[str, typer.Option(metavar="CHAR", help="One character, tab or none.  [default: by the file]")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Such as cp1252 or mac-roman.  [default: by the file]")]
SheetName = Annotated[str, typer.Option("--sheet", metavar="NAME", help="The only sheet of a workbook to read.")]
Heading = Annotated[
    bool | None,
    typer.Option("--heading/--no-heading", help="Whether the first row is a heading.  [default: by the file]"),
]
Preview = Annotated[bool, typer.Option("--preview", help="Show the rows as they are read, and do nothing else.")]

_ROLES = {
    name.removeprefix("COLUMN_ROLE_").lower().replace("_", "-"): role for name, role in api.ColumnRole.items() if role
}
_OTHER_NAMES = {"points": "level", "short": "short-names", "words": "word", "names": "name"}
_SHOWN_CHARS = 28


@dataclass(frozen=True)
class _SheetOptions:
    # The role of a column that is given without one.
    main_role: ClassVar[str]

    columns: list[str] | None = None
    separator: Separator = ""
    encoding: Encoding = ""
    heading: Heading = None
    sheet: SheetName = ""

    def choices(self) -> api.ImportChoices:
        try:
            choices = api.ImportChoices(
                separator=self.separator, encoding=self.encoding, heading=self.heading, sheet=self.sheet
            )
            for option in self.columns or []:
                role, equals, column = option.partition("=")
                role, column = (role.strip().lower().replace("_", "-"), column) if equals else (self.main_role, option)
                if (role := _OTHER_NAMES.get(role, role)) not in _ROLES:
                    raise StartupError(f"--column takes ROLE=COLUMN, where the role is one of {', '.join(_ROLES)}")
                choices.columns.add(column=column.strip(), role=_ROLES[role])
        except UnicodeError:
            raise StartupError("an option is not UTF-8 text; give the column by its number") from None
        return choices


@dataclass(frozen=True)
class WordListOptions(_SheetOptions):
    main_role = "word"
    columns: WordColumns = None


@dataclass(frozen=True)
class RosterOptions(_SheetOptions):
    main_role = "name"
    columns: NameColumns = None


def print_preview(preview: api.ImportPreview, noun: str, as_json: bool) -> None:
    """Prints the first page of rows, and exits with 1 if the import would be refused."""
    is_blocked = any(warning.blocking for warning in preview.warnings)
    if as_json:
        print(json.dumps(MessageToDict(preview, always_print_fields_with_no_presence=True)))
        raise typer.Exit(int(is_blocked))
    roles = {role: name for name, role in _ROLES.items()}
    table = [["", "", *(f"{column.number}={roles[column.role]}" for column in preview.columns)]]
    for row in preview.rows:
        use = "" if row.use == api.ROW_USE_ENTRY else api.RowUse.Name(row.use).removeprefix("ROW_USE_").lower()
        cells = (cell if len(cell) <= _SHOWN_CHARS else cell[: _SHOWN_CHARS - 3] + "..." for cell in row.cells)
        table.append([str(row.line or row.number), use, *cells])
    widths = [max(len(line[at]) for line in table if at < len(line)) for at in range(max(map(len, table)))]
    print_safely(*("  ".join(map(str.ljust, line, widths)).rstrip() for line in table))
    if more := preview.row_count - len(preview.rows):
        print(f"and {counted(more, 'more row')}")
    language = preview.language + " (a guess)" * preview.language_guessed
    facts = {"separator": preview.separator.replace("\t", "tab"), "encoding": preview.encoding, "language": language}
    warn([warning.message for warning in preview.warnings])
    outcome = "nothing can be imported yet" if is_blocked else f"{counted(preview.count, noun)} would be imported"
    print_safely("  ".join(f"{name}: {fact}" for name, fact in facts.items() if fact), outcome)
    raise typer.Exit(int(is_blocked))
