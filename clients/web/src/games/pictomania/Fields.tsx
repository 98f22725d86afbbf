import { minutes } from "../../format";
import { numberOptions, Select } from "../../ui/Form";
import type { FieldsProps } from "../definition";
import { texts } from "./texts";

// Each round's level, in the order of `texts.difficulties`.
const LEVELS = ["1,1,1,2,2", "1,2,2,3,4", "2,3,3,4,4"];

export function SettingsFields({ settings, set }: FieldsProps<"pictomania">) {
  return (
    <div class="fields">
      <Select
        label={texts.difficulty}
        value={String(settings.levels)}
        options={LEVELS.map((each, index) => [each, texts.difficulties[index] ?? ""])}
        onChange={(value) => set({ levels: value.split(",").map(Number) })}
      />
      <DrawingTime settings={settings} set={set} />
    </div>
  );
}

export function DrawingTime({ settings, set }: FieldsProps<"pictomania">) {
  return (
    <Select
      label={texts.drawingTime}
      value={String(settings.drawMs)}
      options={numberOptions([60_000, 90_000, 150_000, 240_000], minutes)}
      describe={(ms) => minutes(Number(ms))}
      onChange={(value) => set({ drawMs: Number(value) })}
    />
  );
}
