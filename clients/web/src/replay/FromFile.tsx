import { ArchiveError } from "@inktable/sdk";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { explain, t } from "../i18n";
import { Doorstep } from "../room/Doorstep";
import { HOME } from "../route";
import { type Opened, openFile } from "./loading";
import { texts } from "./texts";
import { Viewer } from "./Viewer";

export function FromFile() {
  const [opened, setOpened] = useState<Opened>();
  const [problem, setProblem] = useState("");
  const [moves, setMoves] = useState<number>();
  // An edited file can add up to a state that no screen expects.
  const [crash, forgetCrash] = useErrorBoundary(() => setProblem(texts.problems.damaged));
  const busy = moves !== undefined;
  const open = async (file: File | undefined) => {
    if (!file || busy) return;
    setOpened(undefined);
    setProblem("");
    setMoves(0);
    forgetCrash();
    try {
      setOpened(await openFile(file, setMoves));
    } catch (failure) {
      setProblem(failure instanceof ArchiveError ? texts.problems[failure.problem] : explain(failure));
    }
    setMoves(undefined);
  };
  useEffect(() => {
    const dragged = (event: DragEvent) => {
      event.preventDefault();
      if (event.type === "drop") open(event.dataTransfer?.files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, dragged, listening);
    return () => listening.abort();
  });

  if (opened && !crash) return <Viewer opened={opened} start={{}} onClose={() => setOpened(undefined)} />;
  return (
    <Doorstep title={texts.openTitle}>
      <div class="stack drop-zone">
        <p role="status">{busy ? texts.loading(moves) : texts.openHint}</p>
        <label class="button primary" aria-busy={busy}>
          {texts.chooseFile}
          <input
            type="file"
            class="spoken"
            onChange={({ currentTarget: input }) => {
              open(input.files?.[0]);
              input.value = "";
            }}
          />
        </label>
      </div>
      {problem && (
        <p class="note bad" role="alert">
          {problem}
        </p>
      )}
      <a class="button quiet" href={HOME}>
        {t.home}
      </a>
    </Doorstep>
  );
}
