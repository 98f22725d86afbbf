import os

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.browser.chromium import find_chromium
from tests.support.browser.visitor import DESKTOP, Visitor

WAIT_MS = 60_000
# Names under .test reach loopback, but a browser does not take their pages for a secure context. No others resolve.
_RESOLVER = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Pages are too short-lived for V8's optimizing compilers to pay off.
_LESS_CPU = [
    "--disable-gpu",
    "--disable-audio-output",
    "--js-flags=--max-optimized-bytecode-size=0 --no-maglev --single-threaded",
]
_DENY_SESSION_STORAGE = """if (parent !== window)
  Object.defineProperty(window, "sessionStorage", { get() { throw new DOMException("Denied", "SecurityError"); } });"""
_SKIP_TIPS = 'try { localStorage["inktable-tips"] ??= "skipped"; } catch {}'


@pytest.fixture(scope="session")
async def browser():
    executable = find_chromium()
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium was found; `make test` installs one.")
    expect.set_options(timeout=WAIT_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=executable, args=[_RESOLVER, *_LESS_CPU])
        yield launched
        await launched.close()


@pytest.fixture
async def visit(browser, held):
    """Opens a browser of its own for someone. An error in any page, such as a breach of its policy, fails the test.

    Only a visitor with `first_time` gets the tips of a first game.
    """
    visitors = []

    async def open_browser(
        name, device=DESKTOP, locale="en-US", lifelike=False, first_time=False, service_worker=False
    ):
        # Without a GPU, animations and dense pixels take much of a browser's CPU. A few visitors keep them.
        plain = {"reduced_motion": "reduce", "device_scale_factor": 1}
        options = device if lifelike or os.environ.get("INKTABLE_TEST_SCREENSHOTS") else device | plain
        workers = "allow" if service_worker else "block"
        context = await held(await browser.new_context(locale=locale, service_workers=workers, **options))
        context.set_default_timeout(WAIT_MS)
        if not first_time:
            await context.add_init_script(_SKIP_TIPS)
        visitors.append(Visitor(await context.new_page(), name, device))
        return visitors[-1]

    yield open_browser
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
async def wary_visitor(browser, held, tmp_path):
    """Someone whose browser denies storage to other sites' frames."""
    executable, profile = find_chromium(), tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text('{"profile": {"cookie_controls_mode": 1}}')
    # The headless shell reads no preferences. It can go without `localStorage`, and a script denies the rest.
    is_shell = "headless" in executable
    options = {"args": [_RESOLVER, *_LESS_CPU, *["--disable-local-storage"] * is_shell], "reduced_motion": "reduce"}
    launch = browser.browser_type.launch_persistent_context
    context = await held(await launch(profile, executable_path=executable, locale="it", **options, **DESKTOP))
    context.set_default_timeout(WAIT_MS)
    if is_shell:
        await context.add_init_script(_DENY_SESSION_STORAGE)
    visitor = Visitor(await context.new_page(), "Ana", DESKTOP)
    yield visitor
    assert visitor.errors == []


@pytest.fixture
def seated(server, guest, held, visit):
    """A game of SDK clients, with browsers in its last seats. Gives the clients' channels, then the visitors."""

    async def gather(settings, names, *devices):
        clients = [await guest(name) for name in names]
        room = await clients[0].create_room(settings)
        for client in clients[1:]:
            await client.join_room(room.code)
        visitors = [await visit(name, device) for name, device in zip(("Lia", "Max"), devices, strict=False)]
        for visitor in visitors:
            await visitor.join(f"{server.url}/#/{room.code}")
        lives = [await held(client.live(room.id)) for client in clients]
        await clients[0].start_game(room.id)
        for live in lives:
            await live.wait_for(lambda live=live: live.view.version)
        return lives, *visitors

    return gather
