"""Finds WebKit, Firefox and their WebDriver servers."""

import shutil

from inktable_launcher.programs.conda_tools import CondaTool
from tests.support.browser.chromium import runs

GECKODRIVER = CondaTool(
    "geckodriver", ">=0.36", lambda folder: (folder / "geckodriver").exists(), "put geckodriver on PATH"
)


def find_webkit() -> str | None:
    return shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


def find_firefox() -> str | None:
    names = ("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox")
    return next(filter(runs, filter(None, map(shutil.which, names))), None)


def find_geckodriver() -> str | None:
    return shutil.which("geckodriver") or shutil.which("geckodriver", path=GECKODRIVER.cached() or "")
