import { dateAndTime, t } from "../i18n";
import { appUrl } from "../page";
import { broadcastLink, withView } from "../route";
import { shareUrl } from "../share";
import { useSpectatorsLink } from "../tournament/arbiter/Links";
import { useTournament } from "../tournament/context";
import { FormError, useAttempt } from "../tournament/forms";
import { Check } from "../ui/Form";
import { texts } from "./texts";

/** The organizer's choice of delay, and the broadcast's links. */
export function SetupCard() {
  const { tournament, settings, mayManage, manage } = useTournament();
  const { failure, attempt } = useAttempt();
  const { href, made } = useSpectatorsLink();
  const links: [string, string[]][] = [
    [texts.pageLink, []],
    [texts.obsLink, ["bare", "transparent"]],
  ];
  return (
    <section class="card stack">
      <h2>{texts.broadcast}</h2>
      {settings.room?.noSpectators ? (
        <p class="note">{texts.noSpectators}</p>
      ) : (
        mayManage && (
          <Check
            label={texts.runBehind}
            hint={settings.ownDeck ? `${texts.runBehindHint} ${texts.ownListHint}` : texts.runBehindHint}
            checked={settings.broadcastBehind}
            onChange={(value) => attempt(() => manage({ case: "setBroadcastBehind", value }))}
          />
        )
      )}
      <FormError failure={failure} />
      {href &&
        links.map(([label, words]) => (
          <label key={label} class="field">
            <span>{label}</span>
            <input
              readOnly
              value={`${shareUrl() || appUrl}/${withView(broadcastLink(tournament.id, ...words), made?.token)}`}
              onFocus={(event) => event.currentTarget.select()}
            />
          </label>
        ))}
      {made && <p class="note">{t.viewLinkLasts(dateAndTime(made.endsAt))}</p>}
    </section>
  );
}
