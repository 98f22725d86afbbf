import type { Ref } from "preact";
import { LANGUAGES, language, setLanguage, t } from "../i18n";
import { Select } from "../ui/Form";

const NAME_CHARS = 32;

export function NameField(props: { name: string; onInput: (name: string) => void; inputRef: Ref<HTMLInputElement> }) {
  return (
    <label class="field">
      <span>{t.yourName}</span>
      <input
        ref={props.inputRef}
        required
        maxLength={NAME_CHARS}
        autoComplete="nickname"
        value={props.name}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export function LanguagePicker() {
  return <Select label={t.language} value={language} options={Object.entries(LANGUAGES)} onChange={setLanguage} />;
}
