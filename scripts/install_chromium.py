"""Installs a browser for the tests if the machine has none: `python -m scripts.install_chromium`.

Ending up without one is an error under CI=true, and a warning elsewhere.
"""

import os
import shutil
import subprocess
import sys

from tests.support.chromium import SETTING, find_chromium, runs


def from_apt() -> None:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return
    print("Installing Chromium for the browser tests with apt-get", file=sys.stderr)
    apt_get = ["apt-get", "-qq", "--option=DPkg::Lock::Timeout=300"]
    packages = ["chromium-headless-shell", "fonts-liberation", "fonts-noto-color-emoji"]
    # An update fails if any one source does, and dpkg installs nothing until an interrupted run is finished.
    steps = [
        [*apt_get, "update"],
        ["dpkg", "--configure", "--pending"],
        [*apt_get, "install", "--yes", "--no-install-recommends", *packages],
    ]
    unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for step in steps:
        subprocess.run(step, env=unattended, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False)


def from_playwright() -> None:
    print("Downloading Playwright's Chromium for the browser tests", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=False)


def main() -> None:
    if browser := find_chromium():
        if not runs(browser):
            sys.exit(f"Cannot run {browser}: set {SETTING} to Chromium or Chrome, or unset it.")
        return
    for install in (from_apt, from_playwright):
        install()
        if find_chromium():
            return
    advice = f"install Chromium or Chrome, or set {SETTING} to one"
    if os.environ.get("CI") == "true":
        sys.exit(f"The browser tests have no browser: {advice}.")
    print(f"The browser tests will be skipped: {advice}.", file=sys.stderr)


if __name__ == "__main__":
    main()
