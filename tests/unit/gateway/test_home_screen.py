"""The installed app carries the platform's brand, and nothing of Inktable's."""

import base64
import json
from xml.etree import ElementTree

from inktable.infra.runtime.settings import load_settings
from inktable_gateway.transport import home_screen
from inktable_gateway.transport.brand import Logo, logo_of


def test_the_manifest_has_the_brands_name_and_colour_and_only_relative_addresses():
    settings = load_settings(brand_name='Clube "do" Desenho', brand_background="#1d2b53")
    manifest = json.loads(home_screen.manifest(settings, logo_of(settings)))
    assert manifest["name"] == 'Clube "do" Desenho'
    assert manifest["theme_color"] == manifest["background_color"] == "#1d2b53"
    assert manifest["start_url"] == manifest["scope"] == "./"
    assert {icon["src"] for icon in manifest["icons"]} == {"./brand/icon.svg"}


def test_the_icon_is_a_square_that_holds_the_logo():
    icon = home_screen.brand_icon(load_settings(brand_background="#1d2b53"), Logo(b"wide", ".png"), "image/png")
    square, image = ElementTree.fromstring(icon)
    assert (square.get("width"), square.get("fill")) == (square.get("height"), "#1d2b53")
    assert image.get("href") == f"data:image/png;base64,{base64.b64encode(b'wide').decode()}"


def test_ios_gets_the_logo_if_it_can_show_it_and_otherwise_no_icon():
    assert 'href="./brand/logo.png"' in home_screen.links(Logo(b"", ".png"))[-1]
    assert not any("apple-touch-icon" in link for link in home_screen.links(Logo(b"", ".svg")))
