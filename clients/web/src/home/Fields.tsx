import type { Ref } from "preact";
import { LANGUAGES, language, setLanguage, t } from "../i18n";
import { Select } from "../ui/Form";

const NAME_CHARS = 32;

interface Props {
  label?: string | undefined;
  name: string;
  onInput: (name: string) => void;
  inputRef: Ref<HTMLInputElement>;
}

export function NameField(props: Props) {
  return (
    <label class="field">
      <span>{props.label ?? t.yourName}</span>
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
