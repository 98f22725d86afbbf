"""Facts about a screen's layout, as the browser measures them. Each function takes a locator, and looks inside it."""

THUMB_PX = 44
# A flag is small on purpose, so that it is not hit in the hurry of a round.
_TARGETS = ":is(button, a[href], select, summary, textarea, input:not([type=checkbox], [type=radio])):not(.flag)"

_TEXTS = """
const texts = (roots) => roots.flatMap((root) => {
  const [walker, found] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    const shown = parent.checkVisibility({ visibilityProperty: true }) && !parent.closest(".visually-hidden, select");
    if (shown && walker.currentNode.data.trim()) found.push(walker.currentNode);
  }
  return found;
});
const boxes = (node, start, end) => {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return [...range.getClientRects()].filter((box) => box.width > 0);
};
"""
_BROKEN_WORDS = r"""
return texts(roots).flatMap((node) => [...node.data.matchAll(/[\p{L}\p{M}\p{N}'’]+/gu)].flatMap((word) => {
  const [first, ...rest] = boxes(node, word.index, word.index + word[0].length);
  return rest.some((box) => box.top > first.top + first.height / 2) ? [word[0]] : [];
}));
"""
# A line's box is taller than its letters, so only its middle has to be inside. What scrolls into view is not clipped.
_CLIPPED_TEXTS = """
const isClipped = (box, element) => {
  if (box.left < -1 || box.right > document.documentElement.clientWidth + 1) return true;
  let scrolls = false;
  for (let each = element; each !== document.body; each = each.parentElement) {
    const [style, edge] = [getComputedStyle(each), each.getBoundingClientRect()];
    const cuts = (overflow) => ["hidden", "clip"].includes(overflow);
    const holds = cuts(style.overflowX) || each.matches("button, .button");
    if (holds && (box.left < edge.left - 1 || box.right > edge.right + 1)) return true;
    const [top, bottom] = [box.top + box.height / 4, box.bottom - box.height / 4];
    if (!scrolls && cuts(style.overflowY) && (top < edge.top || bottom > edge.bottom)) return true;
    scrolls ||= ["auto", "scroll"].includes(style.overflowY);
    if (style.position === "fixed") break;
  }
  return false;
};
return texts(roots)
  .filter((node) => boxes(node, 0, node.length).some((box) => isClipped(box, node.parentElement)))
  .map((node) => node.data.trim());
"""
_SMALLEST_TEXT = (
    "return Math.min(...texts(roots).map((node) => parseFloat(getComputedStyle(node.parentElement).fontSize)));"
)
_SMALL_TARGETS = """(targets, least) => targets
  .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < least)
  .map((each) => `${each.ariaLabel ?? each.textContent}: ${each.offsetWidth} x ${each.offsetHeight}`)"""
_OVERLAPS = """(parts) => parts.flatMap((one, index) => parts.slice(index + 1).flatMap((other) => {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  const nested = one.contains(other) || other.contains(one);
  return width > 1 && height > 1 && !nested ? [[one.textContent, other.textContent]] : [];
}))"""
_SHARE = """(parts) => parts.reduce((sum, part) => {
  const box = part.getBoundingClientRect();
  const width = Math.min(box.right, innerWidth) - Math.max(box.left, 0);
  const height = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
  return sum + Math.max(0, width) * Math.max(0, height);
}, 0) / (innerWidth * innerHeight)"""


async def _of_texts(scope, script):
    return await scope.evaluate_all(f"(roots) => {{ {_TEXTS} {script} }}")


async def broken_words(scope):
    """The words that go on in the next line. A break at a hyphen is allowed."""
    return await _of_texts(scope, _BROKEN_WORDS)


async def clipped_texts(scope):
    """The texts that are cut off or end in an ellipsis, or that stick out of their button or the window."""
    return await _of_texts(scope, _CLIPPED_TEXTS)


async def smallest_text_px(scope):
    return await _of_texts(scope, _SMALLEST_TEXT)


async def small_targets(scope, least_px=THUMB_PX):
    """The controls that are too narrow or too low for a thumb."""
    return await scope.locator(_TARGETS).evaluate_all(_SMALL_TARGETS, least_px)


async def overlaps(parts):
    """The pairs of the located elements that cover each other."""
    return await parts.evaluate_all(_OVERLAPS)


async def share_of_screen(parts):
    """How much of the window the located elements take, from 0 to 1. They must not overlap."""
    return await parts.evaluate_all(_SHARE)


async def scrolls(page):
    return await page.evaluate("document.documentElement.scrollHeight > innerHeight")


async def layout_faults(scope, touch=True):
    """What is wrong with the words inside `scope`, and on a touch screen with its targets. Empty if nothing is."""
    await scope.first.wait_for()
    await scope.first.evaluate(
        """async () => {
          await document.fonts.ready;
          for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
          for (const each of document.getAnimations())
            if (Number.isFinite(each.effect.getComputedTiming().endTime)) each.finish();
        }"""
    )
    found = {
        "broken": await broken_words(scope),
        "clipped": await clipped_texts(scope),
        "small": touch and await small_targets(scope),
    }
    return {kind: faults for kind, faults in found.items() if faults}
