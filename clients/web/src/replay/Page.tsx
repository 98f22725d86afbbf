import { useEffect, useState } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import { FromFile } from "./FromFile";
import { type LoadedReplay, openGame } from "./loading";
import { texts } from "./texts";
import { type Moment, Viewer } from "./Viewer";
import "./replay.css";

/** `#/replay/<game id>/<milliseconds>/<seat>`, of which any number of last parts may be missing. */
export function Page({ parts: [gameId, ms, seat] }: { parts: string[] }) {
  if (!gameId) return <FromFile />;
  return (
    <FromServer
      key={gameId + viewTokenFor(gameId)}
      gameId={gameId}
      moment={{ ms: numberIn(ms), seat: numberIn(seat) }}
    />
  );
}

function numberIn(part = ""): number | undefined {
  return /^\d+$/.test(part) ? Number(part) : undefined;
}

function FromServer({ gameId, moment }: { gameId: string; moment: Moment }) {
  const [loaded, setLoaded] = useState<LoadedReplay>();
  const [failure, setFailure] = useState<unknown>();
  const [moves, setMoves] = useState(0);
  const open = () => {
    setFailure(undefined);
    openGame(gameId, setMoves).then(setLoaded, setFailure);
  };
  useEffect(open, []);
  if (loaded) return <Viewer key={`${moment.ms}/${moment.seat}`} loaded={loaded} start={moment} />;
  return failure ? <ErrorPage failure={failure} retry={open} /> : <StatusPage title={texts.loading(moves)} />;
}
