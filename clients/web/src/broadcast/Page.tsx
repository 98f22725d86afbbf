import { useEffect, useState } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { t } from "../i18n";
import { useWakeLock } from "../phone/awake";
import { TournamentContext } from "../tournament/context";
import { useFollower } from "../tournament/follower";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import { type Options, optionsIn } from "./address";
import { Broadcast } from "./Broadcast";
import "./broadcast.css";
import "./parts.css";

const START_AGAIN_MS = 15_000;

export function Page({ parts: [id = "", ...words] }: { parts: string[] }) {
  const [starts, setStarts] = useState(0);
  useWakeLock();
  const key = `${id} ${viewTokenFor(id)} ${starts}`;
  return <Followed key={key} id={id} options={optionsIn(words)} startAgain={() => setStarts(starts + 1)} />;
}

function Followed({ id, options, startAgain }: { id: string; options: Options; startAgain: () => void }) {
  const follower = useFollower(id);
  const { tournament, failure } = follower;
  const hasStopped = !!failure && !follower.isOffline;
  // Nobody is at a stream's or a hall's screen to reload it.
  useEffect(() => {
    const timer = hasStopped ? setTimeout(startAgain, START_AGAIN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [hasStopped]);
  if (hasStopped) return <ErrorPage failure={failure} />;
  if (!tournament)
    return options.isTransparent ? <main class="broadcast transparent" /> : <StatusPage title={t.connecting} />;
  return (
    <TournamentContext.Provider value={{ follower }}>
      <Broadcast options={options} />
    </TournamentContext.Provider>
  );
}
