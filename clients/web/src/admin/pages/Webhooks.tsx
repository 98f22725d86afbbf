import type { CreateWebhookResponse, Webhook } from "@inktable/sdk";
import { useRef, useState } from "preact/hooks";
import { t } from "../../i18n";
import { copy } from "../../share";
import { Dialog } from "../../ui/Dialog";
import { Check } from "../../ui/Form";
import { notify } from "../../ui/Notices";
import { count } from "../format";
import { REFRESH_MS } from "../loading";
import { FormDialog, TextField } from "../parts/Act";
import { List } from "../parts/List";
import { Page } from "../parts/Page";
import { Tag, Time } from "../parts/values";
import { link } from "../route";
import { api, may } from "../session";
import { texts } from "../texts";

const words = texts.webhooks;
const URL_CHARS = 2000;
const RESULT_EVENTS = ["game.ended", "game.amended", "tournament.finished"];
const FEED_EVENTS = [
  "game.started",
  "game.round_scored",
  "player.joined",
  "player.left",
  "room.closed",
  "tournament.round_started",
  "tournament.round_ended",
];

export function isFailing({ disabled, retrying, givenUp }: Webhook): boolean {
  return disabled || retrying > 0 || givenUp > 0;
}

export function WebhookTag({ webhook }: { webhook: Webhook }) {
  if (webhook.disabled) return <Tag tone="bad">{words.disabled}</Tag>;
  if (webhook.pausedUntilMs > Date.now()) return <Tag tone="warning">{t.paused}</Tag>;
  return isFailing(webhook) ? <Tag tone="bad">{words.failing}</Tag> : <Tag tone="good">{words.working}</Tag>;
}

export function Webhooks() {
  const [creating, setCreating] = useState(false);
  const [secret, setSecret] = useState("");
  const created = (answer: CreateWebhookResponse) => {
    setCreating(false);
    setSecret(answer.secret);
  };
  return (
    <Page
      title={words.title}
      actions={
        <button type="button" class="button primary" onClick={() => setCreating(true)}>
          {words.add}
        </button>
      }
    >
      <div class="panel">
        <List
          label={words.title}
          fetchPage={api.webhooks.listWebhooks}
          rowsOf={(answer) => answer.webhooks}
          keyOf={(webhook) => webhook.id}
          columns={[
            [
              words.url,
              ({ id, url, eventTypes }) => (
                <>
                  <a href={link("webhooks", id)}>{url}</a>
                  <small class="under">{eventTypes.join(", ")}</small>
                </>
              ),
            ],
            [texts.status, (webhook) => <WebhookTag webhook={webhook} />],
            [words.delivered, ({ delivered }) => count(delivered)],
            [words.waiting, ({ waiting }) => count(waiting)],
            [words.failures, ({ retrying, givenUp }) => count(retrying + givenUp)],
            [
              words.lastTry,
              ({ lastTryAtMs, lastError }) =>
                lastTryAtMs > 0 && (
                  <>
                    <Time ms={lastTryAtMs} />
                    <small class="under">{lastError}</small>
                  </>
                ),
            ],
          ]}
          empty={words.none}
          refreshMs={REFRESH_MS.list}
        />
      </div>
      {creating && <Create onCreated={created} onClose={() => setCreating(false)} />}
      {secret && <Secret secret={secret} onClose={() => setSecret("")} />}
    </Page>
  );
}

function Create({ onCreated, onClose }: { onCreated(answer: CreateWebhookResponse): void; onClose(): void }) {
  const [url, setUrl] = useState("");
  const [eventTypes, setEventTypes] = useState(RESULT_EVENTS);
  const offered = [
    ...RESULT_EVENTS,
    ...(may("events") ? FEED_EVENTS : []),
    ...(may("moderation") ? ["report.created"] : []),
    ...(may("events") && may("moderation") ? ["report.closed"] : []),
  ];
  // The server would take an empty list to mean the results.
  const submit = async () =>
    eventTypes.length > 0
      ? onCreated(await api.webhooks.createWebhook({ url: url.trim(), eventTypes }))
      : notify(words.pickEvent);
  return (
    <FormDialog title={words.add} label={words.create} submit={submit} onClose={onClose}>
      <TextField label={words.url} value={url} maxLength={URL_CHARS} onInput={setUrl} />
      <fieldset class="stack">
        <legend>{words.events}</legend>
        {offered.map((type) => (
          <Check
            key={type}
            label={type}
            checked={eventTypes.includes(type)}
            onChange={(checked) =>
              setEventTypes(offered.filter((each) => (each === type ? checked : eventTypes.includes(each))))
            }
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}

function Secret({ secret, onClose }: { secret: string; onClose(): void }) {
  const field = useRef<HTMLInputElement>(null);
  return (
    <Dialog title={words.created} onClose={onClose}>
      <p class="note warning">{words.secretOnce}</p>
      <label class="field">
        <span>{words.secret}</span>
        <input ref={field} readOnly value={secret} />
      </label>
      <div class="row dialog-buttons">
        <button type="button" class="button primary" onClick={() => copy(field.current, words.copied)}>
          {words.copy}
        </button>
      </div>
    </Dialog>
  );
}
