"""A platform's brand: its logo, and colours on which text stays readable."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits

# The app's own colours, as in its `styles/base.css`.
_CARD, _INK, _GOLD = "#fffaf0", "#221c35", "#ffc93c"
_WHITE, _BLACK = "#ffffff", "#000000"
# WCAG's ratio for ordinary text, at level AA. Black or white reaches it on any colour.
_READABLE = 4.5


@dataclass(frozen=True)
class Logo:
    data: bytes
    suffix: str


def logo_of(settings: Settings) -> Logo | None:
    """Returns the platform's logo. A platform that gave only its name gets its initial, and not Inktable's drop."""
    if settings.brand_logo:
        return _read_logo(settings.brand_logo)
    if not settings.brand_name:
        return None
    fill = settings.brand_accent or _GOLD
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64" width="64" height="64">'
        f'<rect x="4" y="4" width="56" height="56" rx="14" fill="{fill}"/>'
        f'<text x="32" y="45" text-anchor="middle" font-family="sans-serif" font-size="36" font-weight="bold" '
        f'fill="{_text_on(fill)}">{escape(settings.brand_name[0].upper())}</text></svg>'
    )
    return Logo(svg.encode(), ".svg")


def _read_logo(path: Path) -> Logo:
    try:
        with path.open("rb") as file:
            data = file.read(limits.BRAND_LOGO_BYTES + 1)
    except OSError as error:
        raise StartupError(f"INKTABLE_BRAND_LOGO must name a file: {path}: {error.strerror}") from None
    if len(data) > limits.BRAND_LOGO_BYTES:
        raise StartupError(f"INKTABLE_BRAND_LOGO is not valid: {path} is over {limits.BRAND_LOGO_BYTES // 1024} KiB")
    if (suffix := _suffix_of(data)) is None:
        raise StartupError(f"INKTABLE_BRAND_LOGO is not valid: {path} is not an SVG, PNG, JPEG or WebP picture")
    return Logo(data, suffix)


def _suffix_of(picture: bytes) -> str | None:
    if picture.startswith(b"\x89PNG\r\n\x1a\n"):
        return ".png"
    if picture.startswith(b"\xff\xd8\xff"):
        return ".jpg"
    if picture.startswith(b"RIFF") and picture[8:12] == b"WEBP":
        return ".webp"
    try:
        # A browser shows an SVG only if it is well formed and names its namespace.
        return ".svg" if ElementTree.fromstring(picture).tag == "{http://www.w3.org/2000/svg}svg" else None
    except (ElementTree.ParseError, LookupError, ValueError):
        return None


def palette(background: str | None, accent: str | None) -> dict[str, str]:
    """Returns the CSS variables that replace the app's own."""
    colours: dict[str, str] = {}
    if background:
        text = _text_on(background)
        # Bars are darker than the background, or lighter if dark text could not be read on that.
        bar = _mix(background, _BLACK, 0.25 if _luminance(text) > _luminance(background) else 0.08)
        if _contrast(text, bar) < _READABLE:
            bar = _mix(background, _WHITE, 0.2)
        muted = _mix(text, background, 0.2)
        colours |= {
            "--felt": background,
            "--felt-dark": bar,
            "--on-felt": text,
            "--on-felt-muted": muted if _contrast(muted, background) >= _READABLE else text,
            "--backdrop": f"{_mix(background, _BLACK, 0.8)}d0",
        }
    if accent:
        colours |= {"--accent": accent, "--on-accent": _text_on(accent)}
    return colours


def _text_on(background: str) -> str:
    return next(text for text in (_CARD, _INK, _WHITE, _BLACK) if _contrast(text, background) >= _READABLE)


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    shares = [channel / 255 for channel in bytes.fromhex(colour[1:])]
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _mix(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()
