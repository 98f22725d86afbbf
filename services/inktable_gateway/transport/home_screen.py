"""What a phone needs to install the web app on its home screen: the manifest, and icons in the platform's brand."""

import base64
import json

from inktable.infra.runtime.settings import Settings
from inktable_gateway.transport.brand import Logo

MANIFEST = "/manifest.webmanifest"
BRAND_ICON = "/brand/icon.svg"
# The app's own background, as in its `styles/base.css`.
_FELT = "#12494a"


def manifest(settings: Settings, logo: Logo | None) -> bytes:
    """Every address is relative to the manifest, so the installed app opens under any path prefix."""
    if logo:
        pictures = [{"src": f".{BRAND_ICON}", "sizes": "any", "type": "image/svg+xml"}]
    else:
        pictures = [{"src": f"./icon-{px}.png", "sizes": f"{px}x{px}", "type": "image/png"} for px in (192, 512)]
    colour = settings.brand_background or _FELT
    fields = {
        "name": settings.brand_name or "Inktable",
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": colour,
        "theme_color": colour,
        "icons": [picture | {"purpose": purpose} for picture in pictures for purpose in ("any", "maskable")],
    }
    return json.dumps(fields).encode()


def brand_icon(settings: Settings, logo: Logo, media_type: str) -> bytes:
    """The logo on a square of the background, inside the circle that Android may cut an icon down to."""
    address = f"data:{media_type};base64,{base64.b64encode(logo.data).decode()}"
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 512 512" width="512" height="512">'
        f'<rect width="512" height="512" fill="{settings.brand_background or _FELT}"/>'
        f'<image x="112" y="112" width="288" height="288" href="{address}"/>'
        "</svg>"
    ).encode()


def links(logo: Logo | None) -> list[str]:
    """The page's links to these. iOS takes no SVG, and makes an icon of the name's initial if it is given none."""
    tags = [f'<link rel="manifest" href=".{MANIFEST}" />']
    if logo is None or logo.suffix != ".svg":
        icon = f"./brand/logo{logo.suffix}" if logo else "./icon-192.png"
        tags.append(f'<link rel="apple-touch-icon" href="{icon}" />')
    return tags
