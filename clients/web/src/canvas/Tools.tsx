import type { StrokeStyle } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { t } from "../i18n";
import { Icon, IconButton } from "../ui/Icon";
import { cssColour } from "./painter";

// The pen's colours, in the order of their names in `t.colours`.
const COLOURS = [0x221c35, 0x8d8a99, 0xe03131, 0xf76707, 0xfcc419, 0x2f9e44, 0x1c7ed6, 0x7048e8, 0xf06595, 0x8a5a2b];
const WIDTHS = [20, 48, 150];

export const FIRST_STYLE: StrokeStyle = { colour: 0x221c35, width: 48 };

interface Props {
  style: StrokeStyle;
  onStyle: (style: StrokeStyle) => void;
  undo: () => void;
  clear: () => void;
}

export function Tools({ style, onStyle, undo, clear }: Props) {
  useEffect(() => {
    const shortcut = (event: KeyboardEvent) => {
      const typing = event.target instanceof HTMLInputElement;
      if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
    };
    addEventListener("keydown", shortcut);
    return () => removeEventListener("keydown", shortcut);
  }, [undo]);
  return (
    <div class="tools">
      <div class="swatches">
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
              onClick={() => onStyle({ ...style, colour, eraser: false })}
            >
              {chosen && <Icon name="check" />}
            </button>
          );
        })}
      </div>
      <div class="tool-row">
        {WIDTHS.map((width, index) => (
          <button
            key={width}
            type="button"
            class="icon-button"
            title={t.widths[index]}
            aria-label={t.widths[index]}
            aria-pressed={width === style.width}
            onClick={() => onStyle({ ...style, width })}
          >
            <span class={`nib nib-${index}`} />
          </button>
        ))}
        <IconButton
          icon="eraser"
          label={t.eraser}
          pressed={!!style.eraser}
          onClick={() => onStyle({ ...style, eraser: !style.eraser })}
        />
        <IconButton icon="undo" label={t.undo} onClick={undo} />
        <IconButton icon="trash" label={t.clear} onClick={clear} />
      </div>
    </div>
  );
}
