import { useMemo } from "preact/hooks";
import { passes } from "../identity";
import { lazy } from "../ui/lazy";

const load = () => import("../tournament/replay/InReplay");
const Caption = lazy(async () => (await load()).Caption);
const AnswerCalls = lazy(async () => (await load()).AnswerCalls);

/** Says where a tournament's game was played. An entrant of any tournament goes on answering its calls meanwhile. */
export function InTournament({ id, gameId, hasEnded }: { id: string; gameId: string; hasEnded: boolean }) {
  const others = useMemo(() => passes().filter((pass) => pass.role === "entrant" && pass.tournamentId !== id), [id]);
  return (
    <>
      {id && <Caption id={id} gameId={gameId} hasEnded={hasEnded} />}
      {others.map(({ tournamentId }) => (
        <AnswerCalls key={tournamentId} id={tournamentId} />
      ))}
    </>
  );
}
