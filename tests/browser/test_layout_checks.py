from tests.support.browser.layout import layout_faults, overlaps, share_of_screen, smallest_text_px
from tests.support.browser.visitor import DESKTOP

PAGE = """<body style="margin: 0; font-size: 16px"><main>
<p style="width: 50px; overflow-wrap: anywhere">um cavaquinho</p>
<p style="width: 50px; overflow: hidden; text-overflow: ellipsis">Francisca</p>
<p style="width: 50px; font-size: 12px">beija-flor and more</p>
<div style="height: 20px; overflow-y: auto">One<br>Two<br>Three</div>
<button style="width: 27px; height: 44px">a</button
><button style="width: 44px; height: 44px; margin-left: -9px">b</button>
<aside style="position: fixed; inset: 50% 0 -50% 50%"></aside>
</main>"""


async def test_the_layout_checks_find_each_planted_fault_and_nothing_else(visit):
    page = (await visit("Ana", DESKTOP)).page
    await page.set_content(PAGE)
    main = page.locator("main")
    assert await layout_faults(main) == {"broken": ["cavaquinho"], "clipped": ["Francisca"], "small": ["a: 27 x 44"]}
    assert await overlaps(page.locator("button, p")) == [["a", "b"]]
    assert await share_of_screen(page.locator("aside")) == 0.25
    assert await smallest_text_px(main) == 12
