import { LANGUAGES, languageName } from "../i18n";
import { Check, Select } from "../ui/Form";
import type { Sheet } from "./choices";
import { recut, set } from "./choices";
import { texts } from "./texts";

const WORD_LANGUAGES = [...Object.keys(LANGUAGES), "fr", "de"];
const ENCODINGS: Record<string, string> = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Windows-1252",
  "mac-roman": "Mac Roman",
  cp850: "DOS 850",
};

export function encodingName(encoding: string): string {
  return ENCODINGS[encoding] ?? encoding;
}

function separatorName(separator: string): string {
  return texts.separators[separator === "\t" ? "tab" : separator] ?? separator;
}

/** The choices about the whole file. A menu's first option leaves it to the server, and says what that took. */
export function Reading({ sheet: { kind, preview, choices, change }, isPasted }: { sheet: Sheet; isPasted: boolean }) {
  const menu = (key: "separator" | "encoding", values: string[], nameOf: (value: string) => string) => (
    <Select
      label={texts[key]}
      value={choices[key]}
      options={[
        ["", choices[key] || !preview[key] ? texts.automatic : texts.detected(nameOf(preview[key]))],
        ...values.map((value): [string, string] => [value, nameOf(value)]),
      ]}
      onChange={(value) => change(recut({ [key]: value }))}
    />
  );
  const isGuess = preview.languageGuessed && !choices.language;
  const languages = WORD_LANGUAGES.map((tag): [string, string] => [tag, languageName(tag)]);
  const hasSeparator = !!(preview.separator || choices.separator);
  const hasEncoding = !isPasted && preview.sheets.length === 0;
  return (
    <div class="preview-reading">
      {kind !== "people" && preview.language && (
        <div class={isGuess ? "guess" : ""}>
          <Select
            label={isGuess ? texts.guessedLanguage : texts.language}
            value={isGuess ? "" : choices.language || preview.language}
            options={isGuess ? [["", texts.guess(languageName(preview.language))], ...languages] : languages}
            describe={languageName}
            onChange={(language) => change(set({ language }))}
          />
        </div>
      )}
      {preview.sheets.length > 1 && (
        <Select
          label={texts.sheet}
          value={choices.sheet}
          options={[["", texts.automatic], ...preview.sheets.map((name): [string, string] => [name, name])]}
          onChange={(sheet) => change(recut({ sheet }))}
        />
      )}
      {hasSeparator && menu("separator", Object.keys(texts.separators), separatorName)}
      {hasEncoding && menu("encoding", Object.keys(ENCODINGS), encodingName)}
      {preview.columns.length > 0 && (
        <Check
          label={texts.hasHeading}
          checked={choices.heading ?? preview.heading}
          onChange={(heading) => change(set({ heading }))}
        />
      )}
    </div>
  );
}
