import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { numberOptions, Select } from "../../ui/Form";
import { type ActionKind, activeCompetitors, hasStarted, roundName, undoableRound, useTournament } from "../context";
import { ActionForm, NumberField, ReasonField } from "../forms";
import { tt } from "../texts";

const MAX_POINTS = 1000;
const ON_A_GAME = ["adjust", "voidGame", "replayGame", "forfeit"] as const;
type Kind = keyof typeof tt.kinds;

interface Props {
  at?: { round: number; table: number };
  takesBack?: boolean;
  onClose: () => void;
}

/** A ruling on the table `at`, or on any that the arbiter picks. With `takesBack`, it opens on taking a round back. */
export function RulingDialog({ at, takesBack, onClose }: Props) {
  const { tournament, nameOf, manage } = useTournament();
  const games = tournament.rounds.filter(hasStarted).flatMap((round) =>
    round.tables.map(({ competitors }, index) => ({
      key: `${round.number} ${index + 1}`,
      label: `${roundName(round)} · ${tt.table(index + 1)}`,
      game: { round: round.number, table: index + 1 },
      competitors,
    })),
  );
  const [undoable] = useState(at ? undefined : undoableRound(tournament));
  const kinds: Kind[] = [
    ...(games.length > 0 ? ON_A_GAME : []),
    ...(undoable ? (["replayRound"] as const) : []),
    "disqualifyCompetitor",
  ];
  const [kind, setKind] = useState<Kind>(takesBack && undoable ? "replayRound" : (kinds[0] as Kind));
  const [key, setKey] = useState(at ? `${at.round} ${at.table}` : `${games.at(-1)?.game.round} 1`);
  const [chosen, setChosen] = useState(0);
  const [points, setPoints] = useState("");
  const [reason, setReason] = useState("");

  const { game, label, competitors = [] } = games.find((each) => each.key === key) ?? {};
  const anyone = kind === "disqualifyCompetitor" && !at;
  const candidates = anyone ? activeCompetitors(tournament) : competitors;
  const competitor = candidates.includes(chosen) ? chosen : (candidates[0] ?? 0);
  const value = {
    adjust: { game, competitor, points: Number(points) },
    voidGame: game,
    replayGame: game,
    replayRound: undoable?.number,
    forfeit: { game, competitor },
    disqualifyCompetitor: competitor,
  }[kind];
  const rule = () =>
    manage({ case: "rule", value: { reason, kind: { case: kind, value } } } as ActionKind).then(onClose);
  return (
    <Dialog title={at ? `${t.ruling}: ${label}` : t.makeRuling} onClose={onClose}>
      <ActionForm button={tt.rule} onAction={rule}>
        <Select
          label={tt.whatToDo}
          value={kind}
          options={kinds.map((each) => [each, tt.kinds[each][0] ?? ""])}
          onChange={(to) => setKind(to as Kind)}
        />
        <small>{tt.kinds[kind][1]}</small>
        {!at && !anyone && kind !== "replayRound" && (
          <Select label={t.game} value={key} options={games.map((each) => [each.key, each.label])} onChange={setKey} />
        )}
        {["adjust", "forfeit", "disqualifyCompetitor"].includes(kind) && (
          <Select
            label={tt.who}
            value={String(competitor)}
            options={numberOptions(candidates, nameOf)}
            onChange={(to) => setChosen(Number(to))}
          />
        )}
        {kind === "adjust" && (
          <NumberField label={tt.pointsToAdd} min={-MAX_POINTS} max={MAX_POINTS} value={points} onInput={setPoints} />
        )}
        <ReasonField value={reason} onInput={setReason} />
      </ActionForm>
    </Dialog>
  );
}
