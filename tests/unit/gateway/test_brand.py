"""The settings with which a platform embeds and brands the web app."""

import itertools
from xml.etree import ElementTree

import pytest

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import load_settings
from inktable.protocol import limits
from inktable_gateway.transport.brand import _contrast, logo_of, palette

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("embed_origins", "HTTPS://A.example:443/, http://*.b.example:81", "https://a.example http://*.b.example:81"),
        ("brand_name", " Clube\n do  Desenho ", "Clube do Desenho"),
        ("brand_accent", "FC3", "#ffcc33"),
        ("return_url", "https://a.example/b?c=d e#f", "https://a.example/b?c=d%20e#f"),
        ("public_url", "https://a.example/games/draw/", "https://a.example/games/draw/"),
    ],
)
def test_a_setting_is_spelled_one_way(name, given, kept):
    assert getattr(load_settings(**{name: given}), name) == kept


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *(("embed_origins", each) for each in ("*", "https://*", "https://*.com", "https://a.*.com", "a.example")),
        *(("embed_origins", f"https://a.example{rest}") for rest in ("/path", ";script-src", ":99999", ":*")),
        ("embed_origins", " ".join(f"https://a{n}.example" for n in range(limits.EMBED_ORIGINS + 1))),
        *(("brand_name", each) for each in (" ", "a\x07", "a" * (limits.BRAND_NAME_CHARS + 1))),
        *(("brand_background", each) for each in ("red", "#12345", "#123456;}")),
        *(("return_url", each) for each in ("javascript:alert(1)", "/lobby", "https://")),
        *(("public_url", each) for each in ("a.example", "https://a.example/b?c", "https://a.example/#/")),
    ],
)
def test_a_bad_setting_is_named_at_the_start(monkeypatch, name, given):
    monkeypatch.setenv(f"INKTABLE_{name.upper()}", given)
    with pytest.raises(StartupError, match=f"^INKTABLE_{name.upper()} is not valid: (give|.* is not an origin)"):
        load_settings()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (None, "must name a file"),
        (b"<html></html>", "is not an SVG, PNG"),
        (b"<svg></svg>", "is not an SVG, PNG"),
        (b"GIF89a", "is not an SVG, PNG"),
        (PNG.ljust(limits.BRAND_LOGO_BYTES + 1), "is over 256 KiB"),
    ],
    ids=["missing", "page", "no namespace", "gif", "large"],
)
def test_a_logo_that_would_not_show_is_refused(tmp_path, data, said):
    if data:
        (tmp_path / "logo.svg").write_bytes(data)
    with pytest.raises(StartupError, match=f"^INKTABLE_BRAND_LOGO.*{said}"):
        logo_of(load_settings(brand_logo=tmp_path / "logo.svg"))


def test_a_logo_goes_by_its_content_and_a_name_alone_gets_its_initial(tmp_path):
    (tmp_path / "logo.svg").write_bytes(PNG.ljust(limits.BRAND_LOGO_BYTES))
    assert logo_of(load_settings(brand_logo=tmp_path / "logo.svg")).suffix == ".png"
    assert "".join(ElementTree.fromstring(logo_of(load_settings(brand_name="<b>")).data).itertext()) == "<"
    assert logo_of(load_settings()) is None


def test_text_is_readable_on_any_colour():
    # WCAG's own figures.
    assert (_contrast("#000000", "#ffffff"), round(_contrast("#767676", "#ffffff"), 2)) == (21, 4.54)
    pairs = [("on-felt", "felt"), ("on-felt", "felt-dark"), ("on-felt-muted", "felt"), ("on-accent", "accent")]
    for channels in [*itertools.product(range(0, 256, 17), repeat=3), *((grey,) * 3 for grey in range(256))]:
        colours = palette(*[f"#{bytes(channels).hex()}"] * 2)
        assert min(_contrast(colours[f"--{text}"], colours[f"--{on}"]) for text, on in pairs) >= 4.5, channels
    assert palette(None, None) == {}
