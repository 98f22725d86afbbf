"""Finds the browser that the web app's tests drive."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

SETTING = "INKTABLE_TEST_CHROMIUM"

# The headless shell comes first: it is the same engine without the browser around it, and needs far less CPU.
_USUAL = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "/usr/bin/chromium",
    "/opt/google/chrome/chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# In a process of its own, because Playwright's synchronous API refuses to start under a running event loop.
_ASK_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""


def find_chromium() -> str | None:
    """A path for Playwright's `executable_path`. A chosen browser is never passed over, so a wrong choice shows."""
    if chosen := os.environ.get(SETTING):
        return shutil.which(chosen) or chosen
    return next(filter(runs, _candidates()), None)


def runs(browser: str) -> bool:
    """False for Ubuntu's placeholder for a snap, and for a download that lacks system libraries."""
    return _output(browser, "--version") is not None


def _candidates() -> Iterator[str]:
    yield from filter(None, map(shutil.which, _USUAL))
    if downloaded := _output(sys.executable, "-c", _ASK_PLAYWRIGHT):
        yield downloaded


def _output(*command: str) -> str | None:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60, check=True
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None
