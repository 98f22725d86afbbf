import pytest
from structlog.testing import capture_logs

from inktable.formats.blocklist import read_blocklist
from inktable.formats.sheets.report import SheetError
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.protocol import limits

FILE = '# Our list, of words\n\ndarn  \n  pão duro # stingy\n"heck",\n,,\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_is_read_however_it_was_saved(encoding, line_end):
    blocklist = read_blocklist(FILE.replace("\n", line_end).encode(encoding))
    assert blocklist.mask("our list: darn, heck, stingy pao duro") == "our list: ****, ****, stingy ********"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"darn\ndrat, heck", "line 2: the entry looks like several entries"),
        (b"darn\t3", "several entries or columns"),
        (b"darn*", "wildcard"),
        (b"1. darn", "number or bullet"),
        (b"darn\n???", "line 2.*no letter"),
        (b"da\x00rn and a longer line", "not text"),
        (b"PK\x03\x04", "workbook"),
        (b"{\\rtf1 darn}", "rich text"),
        ("pão\ncoração".encode("mac_roman"), "encoding is unclear"),
        (b"x" * (limits.BLOCKLIST_ENTRY_CHARS + 1), "over 80 characters"),
        (b"x\n" * (limits.BLOCKLIST_ENTRIES + 1), "over 20,000 entries"),
        (b"\n" * (limits.BLOCKLIST_BYTES + 1), "over 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(SheetError, match=cause):
        read_blocklist(data)


def test_a_file_that_cannot_be_read_stops_the_start(tmp_path):
    assert not WatchedFile("blocklist", None, read_blocklist).value
    with pytest.raises(StartupError, match=r"cannot use the blocklist .*gone: No such file"):
        WatchedFile("blocklist", tmp_path / "gone", read_blocklist)


async def test_a_change_is_read_once_it_has_settled_and_a_bad_one_keeps_the_list(tmp_path):
    path = tmp_path / "list"
    path.write_text("darn")
    watched = WatchedFile("blocklist", path, read_blocklist)

    async def masked_after(looks):
        for _ in range(looks):
            await watched.refresh()
        return watched.value.mask("darn drats")

    path.write_text("")
    assert await masked_after(1) == "**** drats"
    path.write_text("drats")
    assert await masked_after(2) == "darn *****"
    with capture_logs() as logs:
        path.write_text("darn, drats")
        assert await masked_after(3) == "darn *****"
        path.unlink()
        assert await masked_after(3) == "darn *****"
    assert [line["log_level"] for line in logs] == ["warning", "warning"]
