"""Serves the files of the web app and of the console, from memory."""

from pathlib import Path

from aiohttp import web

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
    ".woff2": "font/woff2",
}
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def web_app_routes(*, with_console: bool) -> list[web.RouteDef]:
    folder = next((folder for folder in _FOLDERS if (folder / "index.html").is_file()), None)
    if folder is None:
        return [web.get("/", _not_built)]
    paths = {f"/{path.relative_to(folder).as_posix()}": path for path in folder.rglob("[!.]*") if path.is_file()}
    files = {
        url.removesuffix("index.html"): _load(url, path)
        for url, path in paths.items()
        if with_console or not url.startswith(f"{_CONSOLE}/")
    }
    if console := files.get(f"{_CONSOLE}/"):
        files[_CONSOLE] = console
    return [web.get(url, file.serve) for url, file in files.items()]


def _load(url: str, path: Path) -> StaticFile:
    data, kind = path.read_bytes(), _TYPES.get(path.suffix, "text/plain")
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        # An asset's name holds the hash of its content, so it can be cached for ever.
        "Cache-Control": "public, max-age=31536000, immutable" if "/assets/" in url else "no-cache",
    }
    return StaticFile(data, headers | _SECURITY_HEADERS)


async def _not_built(request: web.Request) -> web.Response:
    return web.Response(status=404, text="The web app is not built. `make run` builds it.\n")
