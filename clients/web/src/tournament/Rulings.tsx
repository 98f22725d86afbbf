import type { Decision_Game, TournamentRuling } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { signed } from "../format";
import { language, t } from "../i18n";
import { Dialog } from "../ui/Dialog";
import { RulingDialog } from "./arbiter/RulingDialog";
import { useTournament } from "./context";
import { ActionForm, ReasonField } from "./forms";
import { tt } from "./texts";

const IRREVERSIBLE = ["replayGame", "replayRound", "liftRuling"];
const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export function Rulings() {
  const { tournament, mayManage, nameOf, replay } = useTournament();
  const [ruling, setRuling] = useState(false);
  const [lifted, setLifted] = useState<TournamentRuling>();
  const authorOf = (id: string) => tournament.arbiters.find((arbiter) => arbiter.playerId === id)?.name;
  const canLift = ({ lifted, decision }: TournamentRuling) =>
    mayManage && !lifted && !IRREVERSIBLE.includes(decision?.kind.case ?? "");
  return (
    <section class="card stack">
      {mayManage && tournament.competitors.length > 0 && (
        <div class="row">
          <button type="button" class="button primary" onClick={() => setRuling(true)}>
            {t.makeRuling}
          </button>
        </div>
      )}
      {tournament.rulings.length === 0 && <p>{tt.noRulings}</p>}
      <ol class="rulings">
        {[...tournament.rulings].reverse().map((each) => (
          <li key={each.number} class="row">
            <div class="grow">
              <h2>
                {each.number}. {describe(each, nameOf)} {each.lifted && <span class="tag">{tt.lifted}</span>}
              </h2>
              <p>
                <bdi>{each.decision?.reason}</bdi>
              </p>
              <small>
                <bdi>{authorOf(each.authorPlayerId)}</bdi> · {when.format(Number(each.atMs))}
              </small>
            </div>
            {each.gameId && (
              <a class="button" {...replay(each.gameId)}>
                {tt.replay}
              </a>
            )}
            {canLift(each) && (
              <button type="button" class="button" onClick={() => setLifted(each)}>
                {tt.lift}
              </button>
            )}
          </li>
        ))}
      </ol>
      {ruling && <RulingDialog onClose={() => setRuling(false)} />}
      {lifted && <Lift ruling={lifted} onClose={() => setLifted(undefined)} />}
    </section>
  );
}

function describe({ decision }: TournamentRuling, nameOf: (competitor: number) => string): string {
  const kind = decision?.kind;
  const at = (game: Decision_Game | undefined, what: string) =>
    `${t.round(game?.round ?? 0)} · ${tt.table(game?.table ?? 0)}: ${what}`;
  switch (kind?.case) {
    case "adjust":
      return at(kind.value.game, tt.ruled.adjust(nameOf(kind.value.competitor), signed(kind.value.points)));
    case "forfeit":
      return at(kind.value.game, tt.ruled.forfeit(nameOf(kind.value.competitor)));
    case "voidGame":
    case "replayGame":
      return at(kind.value, tt.ruled[kind.case]);
    case "replayRound":
      return tt.ruled.replayRound(kind.value);
    case "disqualifyCompetitor":
      return tt.ruled.disqualify(nameOf(kind.value));
    case "liftRuling":
      return tt.ruled.lift(kind.value);
    default:
      return t.ruling;
  }
}

function Lift({ ruling, onClose }: { ruling: TournamentRuling; onClose: () => void }) {
  const { nameOf, manage } = useTournament();
  const [reason, setReason] = useState("");
  const kind = { case: "liftRuling", value: ruling.number } as const;
  return (
    <Dialog title={describe(ruling, nameOf)} onClose={onClose}>
      <ActionForm
        button={tt.liftRuling}
        onAction={() => manage({ case: "rule", value: { reason, kind } }).then(onClose)}
      >
        <p>{tt.liftHint}</p>
        <ReasonField value={reason} onInput={setReason} />
      </ActionForm>
    </Dialog>
  );
}
