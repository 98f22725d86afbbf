/**
 * Follows the part of the page that an on-screen keyboard leaves visible. Android's browsers shrink the page for the
 * keyboard. Safari lays the keyboard over the page and pans it, which `dvh` and `position: fixed` know nothing of.
 *
 * | On `:root`         | Is                                                                  |
 * |--------------------|---------------------------------------------------------------------|
 * | `--visible-height` | The height above the keyboard, and without one `100dvh`             |
 * | `--visible-top`    | How far Safari has panned: the `top` of a fixed element at the top  |
 * | `--visible-bottom` | What the keyboard covers: the `bottom` of a fixed element above it  |
 * | `.keyboard-open`   | Set while a keyboard takes part of the screen, in any browser       |
 *
 * An element with the class `fits-visible` covers just the visible part.
 */

// A browser's own bars slide in and out by less than this.
const MIN_KEYBOARD_PX = 120;
const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file], [readonly])";

export function followViewport(): void {
  const [root, viewport] = [document.documentElement, window.visualViewport];
  if (!viewport) return;
  // Where the page itself shrinks, only its height before that shows that a keyboard has come.
  let full = { width: 0, height: 0 };

  const update = () => {
    const field = document.activeElement?.matches(TEXT_FIELD) ? document.activeElement : undefined;
    const { clientWidth: width, clientHeight: pageHeight } = root;
    // Zooming in also shrinks the visual viewport, and must leave the layout alone.
    const height = Math.round(viewport.height * viewport.scale);
    full = { width, height: Math.max(pageHeight, width === full.width ? full.height : 0) };
    const isCovered = pageHeight - height >= MIN_KEYBOARD_PX;
    const top = Math.round(Math.max(0, Math.min(viewport.offsetTop, pageHeight - height)));
    const values = { height, top, bottom: pageHeight - height - top };
    for (const [name, px] of Object.entries(values))
      root.style.setProperty(`--visible-${name}`, isCovered ? `${px}px` : "");
    const isOpen = !!field && full.height - height >= MIN_KEYBOARD_PX;
    root.classList.toggle("keyboard-open", isOpen);
    return isOpen ? field : undefined;
  };

  // A dialog that has just shrunk may have its field below its own fold.
  viewport.addEventListener("resize", () => {
    const field = update();
    if (field?.closest("dialog")) field.scrollIntoView({ block: "nearest" });
  });
  viewport.addEventListener("scroll", update);
  addEventListener("focusin", update);
  update();
}
