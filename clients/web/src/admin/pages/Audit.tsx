import type { AuditEntry } from "@inktable/sdk";
import { t } from "../../i18n";
import { Check, Select } from "../../ui/Form";
import { type Column, List } from "../parts/List";
import { Page } from "../parts/Page";
import { ScopedLink, Tag, Time } from "../parts/values";
import { filteredLink, link, type Section } from "../route";
import { api, type Scope } from "../session";
import { texts } from "../texts";

const words = texts.audit;
const ROWS = 50;
const SCOPES = ["moderation", "games", "players", "tournaments", "webhooks", "keys"];
// The page of each kind of target, and the scope that it needs.
const TARGET_PAGES: Record<string, [Section, Scope]> = {
  player: ["players", "moderation"],
  room: ["rooms", "moderation"],
  report: ["reports", "moderation"],
  game: ["games", "games"],
  webhook: ["webhooks", "webhooks"],
};

export const AUDIT_COLUMNS: Column<AuditEntry>[] = [
  [texts.when, ({ atMs }) => <Time ms={atMs} format="exact" />],
  [words.who, (entry) => <Actor entry={entry} />],
  [words.act, (entry) => <Action entry={entry} />],
  [words.target, (entry) => <Target entry={entry} />],
  [t.reason, ({ reason }) => reason && <bdi>{reason}</bdi>],
  [
    words.outcome,
    ({ outcome }) =>
      outcome === "OK" ? (
        <Tag tone="good">{outcome}</Tag>
      ) : (
        <small class="failed">{outcome.replaceAll("_", " ")}</small>
      ),
  ],
];

function Actor({ entry: { keyId, actorName } }: { entry: AuditEntry }) {
  const name = <bdi class="actor">{actorName}</bdi>;
  if (keyId) return <a href={filteredLink("audit", { key: keyId })}>{name}</a>;
  return (
    <>
      {name}
      <small class="under">{words.commandLine}</small>
    </>
  );
}

function Action({ entry: { action, details } }: { entry: AuditEntry }) {
  return (
    <>
      <b class="whole">{action}</b>
      {Object.entries(details)
        .sort()
        .map(([name, value]) => (
          <small key={name} class="under">
            {name}: <bdi>{value}</bdi>
          </small>
        ))}
    </>
  );
}

function Target({ entry: { targetKind, targetId } }: { entry: AuditEntry }) {
  if (!targetId) return null;
  const page = TARGET_PAGES[targetKind];
  return (
    <>
      <ScopedLink
        scope={page?.[1] ?? "audit"}
        to={page ? link(page[0], targetId) : filteredLink("audit", { target: targetId })}
      >
        <code>{targetId}</code>
      </ScopedLink>
      <small class="under">{words.kinds[targetKind] ?? targetKind}</small>
    </>
  );
}

export function Audit({ filters }: { filters: URLSearchParams }) {
  const filter = (name: string) => filters.get(name) ?? "";
  const [key, scope, target, changes] = [filter("key"), filter("scope"), filter("target"), filter("changes")];
  const apply = (changed: Record<string, string>) =>
    location.assign(filteredLink("audit", { key, scope, target, changes, ...changed }));
  const idField = (name: string, label: string, value: string) => (
    <label class="field">
      <span>{label}</span>
      <input
        spellcheck={false}
        value={value}
        onChange={(event) => apply({ [name]: event.currentTarget.value.trim() })}
      />
    </label>
  );
  return (
    <Page title={words.title}>
      <div class="panel">
        <div class="filters">
          <Select
            label={words.scope}
            value={scope}
            options={[["", words.anyScope], ...SCOPES.map((each): [string, string] => [each, each])]}
            onChange={(scope) => apply({ scope })}
          />
          {idField("key", words.keyId, key)}
          {idField("target", words.targetId, target)}
          <Check label={words.hideReads} checked={!!changes} onChange={(on) => apply({ changes: on ? "1" : "" })} />
          {(key || scope || target || changes) && (
            <a class="button" href={link("audit")}>
              {words.clear}
            </a>
          )}
        </div>
        <List
          key={filters.toString()}
          label={words.title}
          fetchPage={(page) =>
            api.audit.listAuditEntries({ ...page, keyId: key, scope, targetId: target, withoutReads: !!changes })
          }
          rowsOf={(answer) => answer.entries}
          pageSize={ROWS}
          keyOf={(entry) => entry.id}
          columns={AUDIT_COLUMNS}
          empty={words.none}
        />
      </div>
    </Page>
  );
}
