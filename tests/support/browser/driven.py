"""Someone whose browser is driven by WebDriver. It is to WebKit and Firefox what `Visitor` is to Chromium."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys

from tests.support.browser.visitor import HOUSE, IS_INKED
from tests.support.waiting import eventually

_WAIT_S = 60
# The page was redrawn, or was still moving, between finding an element and using it.
_TOO_EARLY = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)
_NOTE_ERRORS = """
const note = (error) => sessionStorage["test-errors"] = `${sessionStorage["test-errors"] ?? ""}${error}\\n`;
addEventListener("error", (event) => note(event.message));
addEventListener("unhandledrejection", (event) => note(event.reason));
addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
console.error = note;"""
_FIND = """
const [selector, text] = arguments;
const found = [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility() && !each.disabled);
const says = (each) => [each.innerText?.trim(), each.ariaLabel].includes(text);
return text === null ? found : found.filter((each) => says(each) || [...each.querySelectorAll("*")].some(says));"""

_PAINTED = "return (async () => { for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame) })()"
_TOO_WIDE = """
if (document.documentElement.scrollWidth <= innerWidth) return null;
const spills = (each) => each.getBoundingClientRect().left + each.scrollWidth > innerWidth;
return [...document.querySelectorAll("body *")].filter(spills).map((each) => each.cloneNode().outerHTML);"""


class DrivenVisitor:
    def __init__(self, driver, engine):
        self.driver, self.engine = driver, engine

    async def script(self, source, *arguments):
        return await asyncio.to_thread(self.driver.execute_script, source, *arguments)

    async def open(self, url):
        await asyncio.to_thread(self.driver.get, url)
        await self.script(_NOTE_ERRORS)

    async def reload(self):
        await asyncio.to_thread(self.driver.refresh)
        await self.script(_NOTE_ERRORS)

    async def back(self):
        await self.script("history.back()")

    async def errors(self):
        return (await self.script("return sessionStorage['test-errors'] ?? ''")).splitlines()

    async def all(self, selector, text=None):
        """The visible, enabled elements that match. With `text`, those that say it or have a part that does."""
        return await self.script(_FIND, selector, text)

    async def use(self, selector, text, action):
        """Waits for an element, and until `action` can be done to it."""

        async def attempt():
            with suppress(*_TOO_EARLY):
                if found := await self.all(selector, text):
                    return [await asyncio.to_thread(action, found[0])]
            return None

        return (await self._until(attempt, f"use {selector} {text or ''}"))[0]

    async def press(self, text=None, selector="button"):
        await self.use(selector, text, lambda element: element.click())

    async def type(self, selector, text, enter=False):
        await self.use(selector, None, lambda element: element.send_keys(text + Keys.ENTER * enter))

    async def text_of(self, selector):
        return await self.use(selector, None, lambda element: element.get_property("textContent"))

    async def sees(self, text):
        await self._until(lambda: self.script("return document.body.innerText.includes(arguments[0])", text), text)

    async def has_no(self, selector):
        await self._until(lambda: self.script("return !document.querySelector(arguments[0])", selector), selector)

    async def draw(self, strokes=HOUSE):
        def trace(easel):
            size, actions = easel.size, ActionChains(self.driver, duration=10)
            for points in strokes:
                # Offsets count from the centre. The pointer pauses at each corner, so the line goes through it.
                start, *rest = [((x - 0.5) * size["width"], (y - 0.5) * size["height"]) for x, y in points]
                actions.move_to_element_with_offset(easel, *start).click_and_hold()
                for x, y in rest:
                    actions.move_to_element_with_offset(easel, x - 1, y).move_to_element_with_offset(easel, x, y)
                actions.release()
            actions.perform()

        await self.use(".paper canvas", None, trace)

    async def shows_ink(self, selector, point):
        source = f"return [...document.querySelectorAll(arguments[0])].some((it) => ({IS_INKED})(it, arguments[1]))"
        await self._until(lambda: self.script(source, selector, point), f"ink on {selector}")

    async def check(self, screen):
        """Nothing is wider than the window."""
        await self.script("for (const each of document.getAnimations()) try { each.finish() } catch {}")
        if folder := os.environ.get("INKTABLE_TEST_SCREENSHOTS"):
            await self.script(_PAINTED)
            await asyncio.to_thread(self.driver.save_screenshot, Path(folder) / f"{screen}-{self.engine}.png")
        assert await self.script(_TOO_WIDE) is None, screen

    async def _until(self, condition, what):
        try:
            return await eventually(condition, _WAIT_S)
        except TimeoutError:
            page = await self.script("return document.body.innerText")
            raise AssertionError(f"{self.engine} waited in vain ({what}). The page says:\n{page}") from None
