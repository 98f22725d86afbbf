"""Installs the browsers for the tests that the machine lacks: `python -m scripts.install_browsers`.

Ending up without one is an error under CI=true, and a warning elsewhere.
"""

import asyncio
import os
import shutil
import subprocess
import sys

from inktable.infra.runtime.errors import StartupError
from tests.support.browser.chromium import SETTING, find_chromium, runs
from tests.support.browser.engines import GECKODRIVER, find_firefox, find_geckodriver, find_webkit


def from_apt(browser: str, *packages: str) -> None:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return
    print(f"Installing {browser} for the browser tests with apt-get", file=sys.stderr)
    apt_get = ["apt-get", "-qq", "--option=DPkg::Lock::Timeout=300"]
    fonts = ["fonts-liberation", "fonts-noto-color-emoji"]
    # An update fails if any one source does, and dpkg installs nothing until an interrupted run is finished.
    steps = [
        [*apt_get, "update"],
        ["dpkg", "--configure", "--pending"],
        [*apt_get, "install", "--yes", "--no-install-recommends", *packages, *fonts],
    ]
    unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for step in steps:
        subprocess.run(step, env=unattended, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False)


def go_without(browser: str, advice: str) -> None:
    if os.environ.get("CI") == "true":
        sys.exit(f"The browser tests have no {browser}: {advice}.")
    print(f"The tests in {browser} will be skipped: {advice}.", file=sys.stderr)


def install_chromium() -> None:
    if browser := find_chromium():
        if not runs(browser):
            sys.exit(f"Cannot run {browser}: set {SETTING} to Chromium or Chrome, or unset it.")
        return
    from_apt("Chromium", "chromium-headless-shell")
    if not find_chromium():
        print("Downloading Playwright's Chromium for the browser tests", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=False)
    if not find_chromium():
        go_without("Chromium", f"install Chromium or Chrome, or set {SETTING} to one")


def install_webkit() -> None:
    if not find_webkit():
        from_apt("WebKit", "webkit2gtk-driver", "xvfb")
    if not find_webkit():
        go_without("WebKit", "put WebKitGTK's WebKitWebDriver and Xvfb on PATH")


def install_firefox() -> None:
    if not find_firefox():
        from_apt("Firefox", "firefox-esr")
    if not find_firefox():
        go_without("Firefox", "put firefox on PATH")
    elif not find_geckodriver():
        try:
            asyncio.run(GECKODRIVER.installed())
        except StartupError as error:
            go_without("Firefox", str(error))


if __name__ == "__main__":
    install_chromium()
    install_webkit()
    install_firefox()
