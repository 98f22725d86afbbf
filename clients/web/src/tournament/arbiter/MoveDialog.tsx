import type { TournamentRound } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { Select } from "../../ui/Form";
import { useTournament } from "../context";
import { ActionForm } from "../forms";
import { tt } from "../texts";

/** Swaps a competitor with one who is seated elsewhere, or moves them to a smaller table. */
export function MoveDialog({
  round,
  competitor,
  onClose,
}: {
  round: TournamentRound;
  competitor: number;
  onClose: () => void;
}) {
  const { nameOf, manage } = useTournament();
  const tables = round.tables.map((table, index) => ({ number: index + 1, seated: table.competitors }));
  const ownSize = tables.find(({ seated }) => seated.includes(competitor))?.seated.length ?? 0;
  const places = [...tables, { number: 0, seated: round.byes }].filter(({ seated }) => !seated.includes(competitor));
  const options = places.flatMap(({ number, seated }) => {
    const where = number ? tt.table(number) : tt.bye;
    const swaps = seated.map((other): [string, string] => [`swap ${other}`, `${where}: ${tt.swapWith(nameOf(other))}`]);
    const move: [string, string] = [`table ${number}`, `${where}: ${tt.extraSeat}`];
    return number && seated.length < ownSize ? [move, ...swaps] : swaps;
  });
  const [chosen, setChosen] = useState(options[0]?.[0] ?? "");
  const [how, target] = chosen.split(" ");
  const to = { case: how === "swap" ? "swapWithCompetitor" : "table", value: Number(target) } as const;
  return (
    <Dialog title={tt.move(nameOf(competitor))} onClose={onClose}>
      {options.length === 0 ? (
        <p>{tt.nowhereElse}</p>
      ) : (
        <ActionForm
          button={t.confirm}
          onAction={() => manage({ case: "move", value: { competitor, to } }).then(onClose)}
        >
          <Select label={tt.whereTo} value={chosen} options={options} onChange={setChosen} />
        </ActionForm>
      )}
    </Dialog>
  );
}
