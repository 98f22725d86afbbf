import { RoundStatus, type TournamentRuling } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { Dialog } from "../../ui/Dialog";
import { Check } from "../../ui/Form";
import { useTournament } from "../context";
import { ActionForm, ReasonField } from "../forms";
import { tt } from "../texts";
import { describe, whatLasts } from "./describe";

/** Lifts a ruling. If that cannot restore its game, it says so, and offers to have the game played again. */
export function LiftDialog({ number, onClose }: { number: number; onClose: () => void }) {
  const { tournament, manage } = useTournament();
  const ruling = tournament.rulings[number - 1] as TournamentRuling;
  // Lifting a disqualification clears `lastsAt`, and the replay may then be refused and tried again.
  const [opened] = useState(ruling);
  const current = ruling.lifted ? opened : ruling;
  const at = current.lastsAt;
  const [reason, setReason] = useState("");
  const [playsAgain, setPlaysAgain] = useState(false);
  const inTheWay = tournament.rounds.find(
    (round) => round.number !== at?.round && [RoundStatus.CALLED, RoundStatus.PLAYING].includes(round.status),
  );
  const replayAt = playsAgain && !inTheWay ? at : undefined;
  const lift = async () => {
    if (!ruling.lifted) await manage({ case: "rule", value: { reason, kind: { case: "liftRuling", value: number } } });
    if (replayAt) await manage({ case: "rule", value: { reason, kind: { case: "replayGame", value: replayAt } } });
    onClose();
  };
  return (
    <Dialog title={describe(tournament, ruling)} onClose={onClose}>
      <ActionForm button={replayAt ? tt.lifting.andReplay : tt.liftRuling} onAction={lift}>
        {at ? <p class="note bad">{whatLasts(tournament, current)}</p> : <p>{tt.liftHint}</p>}
        {at && inTheWay && <p>{tt.lifting.replayLater(inTheWay.number)}</p>}
        {at && !inTheWay && (
          <Check
            label={tt.kinds.replayGame[0] ?? ""}
            hint={tt.kinds.replayGame[1] ?? ""}
            checked={playsAgain}
            onChange={setPlaysAgain}
          />
        )}
        <ReasonField value={reason} onInput={setReason} />
      </ActionForm>
    </Dialog>
  );
}
