import pytest
from PIL import Image, ImageDraw

from inktable.formats.archives import lettering
from inktable.formats.archives.archive import ArchiveError
from inktable.formats.archives.lettering import Lettering
from inktable_gateway.transport.web_app import font_files


def written(letters, text):
    picture = Image.new("L", (200, 40), "white")
    letters.write(ImageDraw.Draw(picture), 0, 0, letters.wrap(text, 200), "black")
    return picture.tobytes()


def test_each_accent_has_its_own_shape_on_a_system_with_no_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "_SYSTEM_FONTS", ())
    letters, characters = Lettering(last_resorts=font_files()), "aãáàâçcèéêõüñ\U0010ffff"
    assert len({written(letters, each) for each in characters}) == len(characters)
    assert written(letters, "a\u0303") == written(letters, "ã")


def test_text_is_broken_at_spaces_or_within_a_long_word_and_has_a_limit():
    letters = Lettering()
    assert letters.wrap("Ana: hot-air\nballoon", 160) == ["Ana: hot-air", "balloon"]
    lines = letters.wrap("W" * 32, 160)
    assert ("".join(lines), len(lines) > 1) == ("W" * 32, True)
    lines = letters.wrap("word " * 1000, 160)
    assert (len(lines), lines[-1][-3:]) == (8, "...")


def test_a_file_that_is_no_font_is_refused(tmp_path):
    (path := tmp_path / "notes.ttf").write_text("notes")
    with pytest.raises(ArchiveError, match="is not a font"):
        Lettering([path])
