import { ArchiveError } from "@inktable/sdk";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { exitLabel, homeLink } from "../embed/exit";
import { explain } from "../i18n";
import { StatusPage } from "../ui/StatusPage";
import { type LoadedReplay, openFile } from "./loading";
import { texts } from "./texts";
import { Viewer } from "./Viewer";

export function FromFile() {
  const [loaded, setLoaded] = useState<LoadedReplay>();
  const [problem, setProblem] = useState("");
  const [moves, setMoves] = useState<number>();
  // An edited file can add up to a state that no screen expects.
  const [crash, forgetCrash] = useErrorBoundary(() => setProblem(texts.problems.damaged));
  const busy = moves !== undefined;
  const open = async (file: File | undefined) => {
    if (!file || busy) return;
    setLoaded(undefined);
    setProblem("");
    setMoves(0);
    forgetCrash();
    try {
      setLoaded(await openFile(file, setMoves));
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

  if (loaded && !crash) return <Viewer loaded={loaded} start={{}} onClose={() => setLoaded(undefined)} />;
  return (
    <StatusPage title={texts.openTitle}>
      <div class="stack drop-zone">
        <p role="status">{busy ? texts.loading(moves) : texts.openHint}</p>
        <label class="button primary" aria-busy={busy}>
          {texts.chooseFile}
          <input
            type="file"
            class="visually-hidden"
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
      <a class="button quiet" href={homeLink()}>
        {exitLabel(homeLink())}
      </a>
    </StatusPage>
  );
}
