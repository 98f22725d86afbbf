import { Refusal, type Webhook } from "@inktable/sdk";
import { count } from "../format";
import { REFRESH_MS, useLoad } from "../loading";
import { Act } from "../parts/Act";
import { List } from "../parts/List";
import { Facts, Loaded, Page, Panel } from "../parts/Page";
import { AuditButton, Tag, Time } from "../parts/values";
import { link } from "../route";
import { api } from "../session";
import { texts } from "../texts";
import { isFailing, WebhookTag } from "./Webhooks";

const words = texts.webhooks;

async function findWebhook(id: string): Promise<Webhook> {
  const found = (await api.webhooks.listWebhooks()).webhooks.find((webhook) => webhook.id === id);
  if (!found) throw new Refusal({ reason: "WEBHOOK_NOT_FOUND", message: id });
  return found;
}

export function WebhookPage({ id: webhookId }: { id: string }) {
  const found = useLoad(() => findWebhook(webhookId), [webhookId], REFRESH_MS.room);
  const webhook = found.value;
  const retry = (reason: string, eventId = "") => api.webhooks.retryWebhook({ webhookId, eventId, reason });
  const remove = async (reason: string) => {
    await api.webhooks.deleteWebhook({ webhookId, reason });
    location.replace(link("webhooks"));
  };
  return (
    <Page
      title={words.one}
      back={[link("webhooks"), words.title]}
      tags={webhook && <WebhookTag webhook={webhook} />}
      actions={
        webhook && (
          <>
            <AuditButton targetId={webhookId} />
            {(isFailing(webhook) || webhook.pausedUntilMs > Date.now()) && (
              <Act texts={texts.acts.retryAll} run={retry} />
            )}
            <Act texts={texts.acts.deleteWebhook} danger run={remove} />
          </>
        )
      }
    >
      <Loaded from={found}>
        {({ url, eventTypes, createdAtMs, delivered, waiting, lastTryAtMs, lastError, pausedUntilMs }) => (
          <>
            <div class="panel">
              <Facts
                facts={[
                  [words.url, url],
                  [words.events, eventTypes.join(", ")],
                  [words.createdAt, createdAtMs > 0 && <Time ms={createdAtMs} />],
                  [words.delivered, count(delivered)],
                  [words.waiting, count(waiting)],
                  [words.lastTry, lastTryAtMs > 0 && <Time ms={lastTryAtMs} />],
                  [words.error, lastError],
                  [words.pausedUntil, pausedUntilMs > Date.now() && <Time ms={pausedUntilMs} />],
                ]}
              />
            </div>
            <Panel title={words.failures}>
              <List
                label={words.failures}
                fetchPage={(page) => api.webhooks.listWebhookFailures({ ...page, webhookId })}
                rowsOf={(answer) => answer.failures}
                keyOf={(failure) => failure.eventId}
                columns={[
                  [
                    words.event,
                    ({ type, eventId }) => (
                      <>
                        <b>{type}</b>
                        <small class="under">{eventId}</small>
                      </>
                    ),
                  ],
                  [words.error, ({ error }) => error],
                  [words.tries, ({ tries }) => count(tries)],
                  [words.firstTry, ({ firstTryAtMs }) => <Time ms={firstTryAtMs} />],
                  [
                    words.nextTry,
                    ({ nextTryAtMs }) =>
                      nextTryAtMs ? <Time ms={nextTryAtMs} /> : <Tag tone="bad">{words.givenUp}</Tag>,
                  ],
                  [
                    "",
                    ({ eventId }) => (
                      <Act
                        texts={texts.acts.retry}
                        subject={eventId}
                        class="small"
                        run={(reason) => retry(reason, eventId)}
                      />
                    ),
                  ],
                ]}
                empty={words.noFailures}
                refreshMs={REFRESH_MS.room}
              />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}
