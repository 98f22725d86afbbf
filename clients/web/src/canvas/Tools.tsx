import type { StrokeStyle } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { Icon, IconButton } from "../ui/Icon";
import { cssColour } from "./marker";

// The pen's colours, in the order of their names in `t.colours`.
const COLOURS = [0x221c35, 0x8d8a99, 0xe03131, 0xf76707, 0xfcc419, 0x2f9e44, 0x1c7ed6, 0x7048e8, 0xf06595, 0x8a5a2b];
const WIDTHS = [28, 60, 150];

export const FIRST_STYLE: StrokeStyle = { colour: 0x221c35, width: 60 };

interface Props {
  style: StrokeStyle;
  onStyle: (style: StrokeStyle) => void;
  undo: () => void;
  clear: () => void;
}

/** For a finger the tools are one row of large buttons, two of which open a tray. A mouse gets the trays laid out. */
export function Tools({ style, onStyle, undo, clear }: Props) {
  const [tray, setTray] = useState<"colours" | "widths">();
  const root = useRef<HTMLDivElement>(null);
  const choose = (change: Partial<StrokeStyle>) => {
    onStyle({ ...style, ...change });
    // The chosen button goes away with its tray, and would take the keyboard's focus along.
    root.current?.querySelector<HTMLElement>('[aria-expanded="true"]')?.focus();
    setTray(undefined);
  };
  const opens = (name: typeof tray) => ({
    "aria-expanded": tray === name,
    onClick: () => setTray(tray === name ? undefined : name),
  });
  useEffect(() => {
    const closeTray = ({ target }: Event) => (target as Element).closest?.(".tray, .opens-tray") || setTray(undefined);
    addEventListener("pointerdown", closeTray);
    return () => removeEventListener("pointerdown", closeTray);
  }, []);
  useEffect(() => {
    const shortcut = (event: KeyboardEvent) => {
      const typing = event.target instanceof HTMLInputElement;
      if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
      if (event.key === "Escape") setTray(undefined);
    };
    addEventListener("keydown", shortcut);
    return () => removeEventListener("keydown", shortcut);
  }, [undo]);
  return (
    <div ref={root} class="tools">
      <button type="button" class="icon-button opens-tray" aria-label={t.penColour} {...opens("colours")}>
        <span class="paint" style={{ background: cssColour(style.colour) }} />
        <Icon name="up" />
      </button>
      <div class="tray swatches">
        {COLOURS.map((colour, index) => {
          const chosen = colour === style.colour && !style.eraser;
          return (
            <button
              key={colour}
              type="button"
              class="swatch"
              style={{ background: cssColour(colour) }}
              title={t.colours[index]}
              aria-label={t.colours[index]}
              aria-pressed={chosen}
              onClick={() => choose({ colour, eraser: false })}
            >
              {chosen && <Icon name="check" />}
            </button>
          );
        })}
      </div>
      <button type="button" class="icon-button opens-tray" aria-label={t.penWidth} {...opens("widths")}>
        <span class={`nib nib-${WIDTHS.indexOf(style.width)}`} />
        <Icon name="up" />
      </button>
      <div class="tray widths">
        {WIDTHS.map((width, index) => (
          <button
            key={width}
            type="button"
            class="icon-button"
            title={t.widths[index]}
            aria-label={t.widths[index]}
            aria-pressed={width === style.width}
            onClick={() => choose({ width })}
          >
            <span class={`nib nib-${index}`} />
          </button>
        ))}
      </div>
      <IconButton
        icon="eraser"
        label={t.eraser}
        pressed={!!style.eraser}
        onClick={() => onStyle({ ...style, eraser: !style.eraser })}
      />
      <IconButton icon="undo" label={t.undo} onClick={undo} />
      <IconButton icon="trash" label={t.clear} onClick={clear} />
    </div>
  );
}
