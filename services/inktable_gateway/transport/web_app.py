"""Serves the files of the web app and of the console, from memory, with the platform's brand written in.

The pages name every file by a relative address, so they work under any prefix that a proxy strips.
"""

import re
from html import escape
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from inktable.infra.runtime.settings import Settings
from inktable_gateway.transport import home_screen
from inktable_gateway.transport.brand import Logo, logo_of, palette
from inktable_gateway.transport.static_file import StaticFile

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the app in this package. In a checkout it is where Vite builds it.
_FOLDERS = (_PACKAGE / "web", _PACKAGE.parents[1] / "clients/web/dist")
_CONSOLE = "/admin"
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
    ".webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {}"
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": _POLICY.format("'none'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
# An SVG runs no script as an image, but would if it were opened as a page. Either header prevents that, and some
# proxies replace the policy.
_LOGO_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
    "Content-Disposition": "attachment",
}
# At `/prefix` without its slash, relative addresses miss the prefix, and the gateway cannot tell. An address that is
# only a query still reaches it, so the page loads this script in that way. That costs a request, so it does so only
# if the public URL has a prefix.
_ADD_SLASH = "add-slash"
_ADD_SLASH_SCRIPT = b"""if (!location.pathname.endsWith("/"))
  location.replace(`${location.origin}${location.pathname}/${location.search}${location.hash}`);
"""


def web_app_routes(settings: Settings) -> list[web.RouteDef]:
    logo = logo_of(settings)
    folder = next((folder for folder in _FOLDERS if (folder / "index.html").is_file()), None)
    if folder is None:
        return [web.get("/", _not_built)]
    paths = {f"/{path.relative_to(folder).as_posix()}": path for path in folder.rglob("[!.]*") if path.is_file()}
    files = {
        url.removesuffix("index.html"): _file(url, path.read_bytes())
        for url, path in paths.items()
        if settings.console or not url.startswith(f"{_CONSOLE}/")
    }
    if console := files.get(f"{_CONSOLE}/"):
        files[_CONSOLE] = _file("index.html", console.plain.replace(b'="./', f'=".{_CONSOLE}/'.encode()))
    files |= _branded(files["/"].plain.decode(), settings, logo)
    return [web.get("/", _front_page(files.pop("/"))), *(web.get(url, file.serve) for url, file in files.items())]


def _front_page(page: StaticFile) -> Handler:
    script = _file(f"{_ADD_SLASH}.js", _ADD_SLASH_SCRIPT)

    async def serve(request: web.Request) -> web.Response:
        return await (script if _ADD_SLASH in request.query else page).serve(request)

    return serve


def _branded(page: str, settings: Settings, logo: Logo | None) -> dict[str, StaticFile]:
    """Returns the app's page and the brand's files. The brand is in the page itself, so Inktable's never shows."""
    files = {home_screen.MANIFEST: _file(home_screen.MANIFEST, home_screen.manifest(settings, logo))}
    told = {
        "application-name": settings.brand_name,
        "inktable-return-url": settings.return_url,
        "inktable-embed-origins": settings.embed_origins,
    }
    head = [f'<meta name="{name}" content="{escape(value)}" />' for name, value in told.items() if value]
    head += home_screen.links(logo)
    if urlsplit(settings.public_url or "").path.strip("/"):
        head.append(f'<script async src="?{_ADD_SLASH}"></script>')
    if logo:
        url = f"/brand/logo{logo.suffix}"
        files[url] = _file(url, logo.data, _LOGO_HEADERS)
        icon = home_screen.brand_icon(settings, logo, _TYPES[logo.suffix])
        files[home_screen.BRAND_ICON] = _file(home_screen.BRAND_ICON, icon, _LOGO_HEADERS)
        page = page.replace('href="./icon.svg"', f'href=".{url}" data-brand')
    if colours := palette(settings.brand_background, settings.brand_accent):
        url = "/brand/colours.css"
        files[url] = _file(url, f":root{{{';'.join(map(':'.join, colours.items()))}}}".encode())
        head.append(f'<link rel="stylesheet" href=".{url}" />')
    if settings.brand_background:
        page = re.sub(r'(?<=name="theme-color" content=")[^"]*', settings.brand_background, page)
    if settings.brand_name:
        page = page.replace(">Inktable", f">{escape(settings.brand_name)}")
    page = page.replace("</head>", "".join(f"  {tag}\n  " for tag in head) + "</head>")
    policy = _POLICY.format(settings.embed_origins or "'none'")
    return files | {"/": _file("index.html", page.encode(), {"Content-Security-Policy": policy})}


def _file(name: str, data: bytes, own_headers: dict[str, str] | None = None) -> StaticFile:
    kind = _TYPES.get(PurePosixPath(name).suffix, "text/plain")
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        # An asset's name holds the hash of its content, so it can be cached for ever.
        "Cache-Control": "public, max-age=31536000, immutable" if "/assets/" in name else "no-cache",
    }
    return StaticFile(data, headers | _SECURITY_HEADERS | (own_headers or {}))


async def _not_built(request: web.Request) -> web.Response:
    return web.Response(status=404, text="The web app is not built. `make run` builds it.\n")


def font_files() -> list[Path]:
    """The fonts of the built app."""
    return sorted(path for folder in _FOLDERS for path in folder.glob("assets/*.woff2"))
