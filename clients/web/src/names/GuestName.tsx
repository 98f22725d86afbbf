import type { Ref } from "preact";
import { useState } from "preact/hooks";
import { NameField } from "../home/Fields";
import { shownName, t } from "../i18n";
import { isNewName, ownName, player } from "../identity";
import { Action } from "../ui/Action";
import { SomebodyElse } from "./SomebodyElse";

interface Props {
  name: string;
  onInput: (name: string) => void;
  onSave: () => Promise<unknown>;
  inputRef: Ref<HTMLInputElement>;
}

/** The home page's name. For a guest whom the browser knows, editing it is a rename, and says so. */
export function GuestName({ onSave, ...field }: Props) {
  const [switching, setSwitching] = useState(false);
  const isKnown = !!player.client.token && !!ownName();
  const edited = isKnown && isNewName(field.name.trim()) ? field.name.trim() : "";
  return (
    <div class="stack">
      <div class="join-form">
        <NameField {...field} />
        {isKnown && (
          <button type="button" class="button" onClick={() => setSwitching(true)}>
            {t.notYou}
          </button>
        )}
      </div>
      {edited && (
        <div class="join-form">
          <small class="grow">{t.willRename(shownName({ name: ownName() }))}</small>
          <Action onAction={onSave}>{t.saveName}</Action>
        </div>
      )}
      {switching && <SomebodyElse initial={edited} onClose={() => setSwitching(false)} />}
    </div>
  );
}
