"""Someone with a browser. INKTABLE_TEST_SCREENSHOTS names a folder for a picture of each screen that is checked."""

import os
from pathlib import Path

from playwright.async_api import expect

from inktable.client import Client
from tests.support.waiting import eventually

AXE = Path(__file__).parents[3] / "clients/node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
TV = {"viewport": {"width": 1920, "height": 1080}}

# Points are shares of the canvas's width and height.
HOUSE = [
    [(0.3, 0.5), (0.3, 0.8), (0.7, 0.8), (0.7, 0.5)],
    [(0.22, 0.55), (0.5, 0.2), (0.78, 0.55)],
]
IS_INKED = """(canvas, [x, y]) => {
    const at = (share, size) => Math.min(size - 1, Math.floor(share * size));
    const pixel = canvas.getContext("2d").getImageData(at(x, canvas.width), at(y, canvas.height), 1, 1).data;
    return pixel[3] > 0 && pixel.some((value) => value < 200);
}"""

# Safari zooms the page in on these when they are tapped.
_SMALL_FIELDS = """(fields) => fields
    .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16)
    .map((field) => field.outerHTML)"""
_FIELDS = "input:not([type=checkbox], [type=radio], [type=range], [type=file]), select, textarea"


async def is_inked(canvas, point):
    return await canvas.evaluate(IS_INKED, point)


async def shows_ink(canvas, *points):
    for point in points:
        await eventually(lambda point=point: is_inked(canvas, point))


async def client_of(server, visitor):
    return Client(server.url, await visitor.page.evaluate("sessionStorage['inktable-token']"))


class Visitor:
    def __init__(self, page, name, device):
        self.page, self.name, self.device = page, name, device
        self.errors = []
        self._checked = set()
        self._devtools = None
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)

    def _note(self, message):
        # The browser itself reports every refusal and every cut connection.
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "WebSocket connection")):
            self.errors.append(message.text)

    @property
    def easel(self):
        return self.page.locator(".paper canvas")

    def drawing_by(self, name):
        return self.page.get_by_role("img", name=f"{name}’s drawing").first

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, target):
        target = self.button(target) if isinstance(target, str) else target
        await (target.tap() if self.device is PHONE else target.click())

    async def sees(self, text):
        await expect(self.page.get_by_text(text).first).to_be_visible()

    async def create_room(self, url, title):
        """Returns the join link."""
        await self.page.goto(url)
        await self.page.get_by_label("Your name").fill(self.name)
        await self.press(self.page.get_by_role("region", name=title).get_by_role("button", name="Create a room"))
        return await self.page.get_by_role("textbox", name="Join link").input_value()

    async def join(self, link):
        await self.page.goto(link)
        await self.page.get_by_label("Your name").fill(self.name)
        await self.press("Join")
        await self.page.locator(".room").wait_for()

    async def devtools(self, method, **parameters):
        self._devtools = self._devtools or await self.page.context.new_cdp_session(self.page)
        await self._devtools.send(method, parameters)

    async def on_easel(self, point):
        box = await self.easel.bounding_box()
        return {"x": box["x"] + point[0] * box["width"], "y": box["y"] + point[1] * box["height"]}

    async def stroke(self, points, lift=True, pointer="mouse"):
        """By finger on a phone. The pointer pauses at each corner, so the line goes through it."""
        start, *rest = [await self.on_easel(point) for point in points]
        moves = [place for place in rest for place in ({"x": place["x"] - 0.5, "y": place["y"]}, place)]
        if self.device is PHONE:
            steps = [("touchStart", [start]), *(("touchMove", [place]) for place in moves), *[("touchEnd", [])] * lift]
            for kind, fingers in steps:
                await self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
            return
        steps = [("mousePressed", start), *(("mouseMoved", place) for place in moves)]
        for kind, place in [*steps, *[("mouseReleased", steps[-1][1])] * lift]:
            await self.devtools(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, pointerType=pointer, **place
            )

    async def draw(self, strokes=HOUSE):
        for points in strokes:
            await self.stroke(points)

    async def photograph(self, screen):
        if folder := os.environ.get("INKTABLE_TEST_SCREENSHOTS"):
            path = Path(folder) / f"{screen}-{self.page.viewport_size['width']}.png"
            await self.page.screenshot(path=path, full_page=not await self.page.locator("dialog").count())

    async def check(self, screen):
        """Once for each screen: nothing is wider than the window, no field zooms, and axe finds nothing serious."""
        if screen in self._checked:
            return
        self._checked.add(screen)
        await self.page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finish()))")
        width = self.page.viewport_size["width"]
        await self.photograph(screen)
        assert await self.page.evaluate("document.documentElement.scrollWidth") <= width, screen
        assert await self.page.locator(_FIELDS).evaluate_all(_SMALL_FIELDS) == [], screen
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text() + ";0")
        found = await self.page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        serious = [
            (rule["id"], node["html"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]
        assert serious == [], screen
