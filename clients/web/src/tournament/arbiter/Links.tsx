import type { PersonalLink } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useKnown } from "../../access/rights";
import { useViewToken, viewToken } from "../../access/viewing";
import { dateAndTime, explain, t } from "../../i18n";
import { appUrl } from "../../page";
import { withView } from "../../route";
import { server } from "../../server";
import { copy, shareUrl } from "../../share";
import { Icon } from "../../ui/Icon";
import { report } from "../../ui/Notices";
import { Qr } from "../../ui/Qr";
import { isOut, useTournament } from "../context";
import { tt } from "../texts";

/** The personal links by player id. The map is empty during a refetch, so a revoked link is never shown. */
export function usePersonalLinks(): Map<string, PersonalLink> {
  const { follower, tournament } = useTournament();
  const { id, entrants, arbiters } = tournament;
  const revision = [entrants.length, arbiters.length, entrants.reduce((sum, each) => sum + each.reissues, 0)].join();
  const [found, setFound] = useState({ revision: "", links: new Map<string, PersonalLink>() });
  useEffect(() => {
    let wanted = true;
    const list = async () => {
      const links = new Map<string, PersonalLink>();
      let pageToken = "";
      do {
        const page = await follower.read((client) => client.tournaments.listLinks({ tournamentId: id, pageToken }));
        for (const link of page.links) links.set(link.playerId, link);
        pageToken = page.nextPageToken;
      } while (pageToken);
      if (wanted) setFound({ revision, links });
    };
    list().catch(report);
    return () => {
      wanted = false;
    };
  }, [follower, id, revision]);
  return found.revision === revision ? found.links : new Map();
}

/** Makes personal links that other devices can open. */
export function useLinks() {
  const { link, follower } = useTournament();
  const { endsAt } = useKnown(follower.arbiter?.client);
  return {
    linkTo: (token?: string) => `${shareUrl() || appUrl}/${token ? link(token) : link()}`,
    warning: (
      <>
        {endsAt && <p class="note">{tt.linksLast(dateAndTime(endsAt))}</p>}
        <LocalWarning />
      </>
    ),
  };
}

function LocalWarning() {
  return shareUrl() === "" ? <p class="note">{t.onlyThisMachine}</p> : null;
}

/** The link for spectators, if it is `wanted`, and once it is made. It is view-only where a plain one would not open. */
export function useSpectatorsLink(wanted = true) {
  const { link, follower, settings } = useTournament();
  const needsToken = server.guestsOff || !!settings.room?.private;
  const { made, failure } = useViewToken(wanted && needsToken, () =>
    follower.read((client) => viewToken(client, { case: "tournamentId", value: follower.id })),
  );
  const isReady = wanted && (made || !needsToken);
  return { href: isReady ? `${shareUrl() || appUrl}/${withView(link(), made?.token)}` : "", made, failure };
}

export function SpectatorsLinkBox({ label }: { label: string }) {
  const { href, made, failure } = useSpectatorsLink();
  if (!href) return <p class="link-box">{failure ? explain(failure) : t.connecting}</p>;
  return (
    <Box label={label} href={href}>
      {made && <p class="note">{t.viewLinkLasts(dateAndTime(made.endsAt))}</p>}
      <LocalWarning />
    </Box>
  );
}

export function LinkBox({ label, token }: { label: string; token: string | undefined }) {
  const { linkTo, warning } = useLinks();
  return (
    <Box label={label} href={linkTo(token)}>
      {warning}
    </Box>
  );
}

export function Box({ label, href, children }: { label: string; href: string; children: ComponentChildren }) {
  const field = useRef<HTMLInputElement>(null);
  return (
    <div class="stack link-box">
      <Qr text={href} label={tt.qrOf(label)} />
      <input
        ref={field}
        class="link"
        readOnly
        aria-label={label}
        value={href}
        onFocus={(event) => event.currentTarget.select()}
      />
      <button type="button" class="button" onClick={() => copy(field.current)}>
        <Icon name="link" /> {t.copyLink}
      </button>
      {children}
    </div>
  );
}

/** Every entrant's link: as slips to print and cut out, and as text for a spreadsheet or a mail merge. */
export function Sheet() {
  const { tournament, settings, link } = useTournament();
  const [links, { linkTo, warning }] = [usePersonalLinks(), useLinks()];
  const field = useRef<HTMLTextAreaElement>(null);
  const slips = tournament.entrants
    .filter((entrant) => !isOut(entrant) && links.has(entrant.playerId))
    .map(({ playerId, name }) => ({
      name,
      fullName: links.get(playerId)?.fullName,
      link: linkTo(links.get(playerId)?.token),
    }));
  return (
    <main class="shell sheet">
      <section class="card stack unprinted">
        <h1>{tt.allLinks}</h1>
        <p>{tt.allLinksHint}</p>
        <textarea
          ref={field}
          readOnly
          rows={3}
          wrap="off"
          aria-label={tt.allLinks}
          // A spreadsheet would take a name that starts like a formula for one.
          value={slips.map((slip) => `${slip.name.replace(/^[=+\-@"]/, "'$&")}\t${slip.link}`).join("\n")}
        />
        {warning}
        <div class="row">
          <button type="button" class="button primary" onClick={() => print()}>
            {tt.print}
          </button>
          <button type="button" class="button" onClick={() => copy(field.current)}>
            {tt.copyAll}
          </button>
          <a class="button" href={link("entrants")}>
            {t.backToTournament}
          </a>
        </div>
      </section>
      <ul class="slips">
        {slips.map((slip) => (
          <li key={slip.link}>
            <bdi class="name">{slip.name}</bdi>
            {slip.fullName && (
              <small>
                <bdi>{slip.fullName}</bdi>
              </small>
            )}
            <Qr text={slip.link} label={tt.qrOf(tt.linkOf(slip.name))} />
            <small>
              <bdi>{settings.title}</bdi>
            </small>
            <small>{tt.scanMe}</small>
          </li>
        ))}
      </ul>
    </main>
  );
}
