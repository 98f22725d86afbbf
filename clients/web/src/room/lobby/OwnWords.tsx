import { clone, type ImportDeckResponse, Refusal, type RoomSettings, RoomSettingsSchema } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { explain, t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { useChannel, useRoom } from "../context";

const MAX_BYTES = 5 * 1024 * 1024;

/** Imports a pasted or uploaded word list as the room's deck. The server's messages about a file are in English. */
export function OwnWords({ hint, onClose }: { hint: string; onClose: () => void }) {
  const { client, room } = useRoom();
  const live = useChannel();
  const [text, setText] = useState("");
  const [outcome, setOutcome] = useState<
    { imported?: ImportDeckResponse | undefined; failure?: unknown } | "reading"
  >();

  const use = async (file: Blob) => {
    setOutcome("reading");
    let imported: ImportDeckResponse | undefined;
    try {
      if (file.size > MAX_BYTES) throw new Refusal({ reason: "TOO_LARGE", message: "" });
      imported = await client.importDeck(room.id, new Uint8Array(await file.arrayBuffer()));
      const settings = clone(RoomSettingsSchema, live.room?.settings as RoomSettings);
      settings.deck = imported.deck?.name ?? "";
      await client.rooms.updateSettings({ roomId: room.id, settings });
      setOutcome({ imported });
    } catch (failure) {
      setOutcome({ imported, failure });
    }
  };
  const { imported, failure } = typeof outcome === "object" ? outcome : {};
  const aboutFile = failure instanceof Refusal && ["WORD_LIST_UNREADABLE", "TOO_LARGE"].includes(failure.reason);
  const details = [...(aboutFile && failure.message ? [failure.message] : []), ...(imported?.warnings ?? [])];
  return (
    <Dialog title={t.ownWords} onClose={onClose}>
      <label class="field">
        <span>{hint}</span>
        <textarea rows={6} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <button
        type="button"
        class="button primary"
        disabled={!text.trim() || outcome === "reading"}
        onClick={() => use(new Blob([text]))}
      >
        {t.useWords}
      </button>
      <label class="field">
        <span>{t.orFile}</span>
        <input
          type="file"
          disabled={outcome === "reading"}
          onChange={(event) => {
            const file = event.currentTarget.files?.[0];
            if (file) void use(file);
            event.currentTarget.value = ""; // This lets the same file be chosen again once it is corrected.
          }}
        />
      </label>
      <div class="stack" role="status">
        {outcome === "reading" && <p>{t.reading}</p>}
        {failure !== undefined && <p class="note bad">{explain(failure)}</p>}
        {imported && !failure && <p class="note good">{t.wordsInUse(imported.deck?.wordCount ?? 0)}</p>}
        {details.map((line) => (
          <small key={line} lang="en">
            {line}
          </small>
        ))}
      </div>
    </Dialog>
  );
}
