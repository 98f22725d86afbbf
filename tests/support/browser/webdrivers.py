"""Starts WebKit and Firefox. They are driven by WebDriver, because Playwright drives only its own builds."""

import os
import subprocess
from contextlib import contextmanager

from PIL import ImageGrab
from selenium import webdriver

from tests.support.browser.engines import find_firefox, find_geckodriver, find_webkit

# Neither browser makes a window as narrow as a phone, but this one gets the phone's layout.
_WINDOW = (480, 860)
# There is no GPU, and WebKit's sandbox cannot start inside a container.
_WEBKIT_ENV = {
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1",
    "NO_AT_BRIDGE": "1",
    "LANG": "en_US.UTF-8",
}


@contextmanager
def _display():
    """A virtual screen, because WebKitGTK has no headless mode. Xvfb prints its number once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


@contextmanager
def webkit():
    with _display() as display:
        service = webdriver.WebKitGTKService(find_webkit(), env=os.environ | _WEBKIT_ENV | {"DISPLAY": display})
        with webdriver.WebKitGTK(service=service) as driver:
            # The driver's own screenshots sometimes never return.
            driver.save_screenshot = lambda path: ImageGrab.grab((0, 0, *_WINDOW), xdisplay=display).save(path)
            driver.set_window_size(*_WINDOW)
            yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_firefox()
    options.add_argument("-headless")
    # With no names resolved, the browser reaches only the tests' own server.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("intl.accept_languages", "en-US")
    with webdriver.Firefox(options, webdriver.FirefoxService(find_geckodriver())) as driver:
        driver.set_window_size(*_WINDOW)
        yield driver
