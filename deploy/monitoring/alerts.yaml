groups:
  - name: inktable
    rules:
      - alert: InktableServiceDown
        expr: >
          max by (service) (inktable_ready) == 0
          or absent(inktable_ready{service="gateway"})
          or absent(inktable_ready{service="lobby"})
          or absent(inktable_ready{service="rules"})
          or absent(inktable_ready{service="timer"})
          or absent(inktable_ready{service="scoring"})
          or absent(inktable_ready{service="tournament"})
          or absent(inktable_ready{service="bots"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No {{ $labels.service }} replica is ready.
          action: Read its log. If every service is down, look at NATS first.

      - alert: InktableNoSpareReplica
        expr: sum by (service) (inktable_ready) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Only one {{ $labels.service }} replica is ready.
          action: Find why the others are not scheduled, restart, or are not ready.

      - alert: InktableCallsFailing
        expr: >
          sum(rate(inktable_requests_total{service="gateway", outcome=~"UNAVAILABLE|INTERNAL|STORAGE_FULL|OVERLOADED"}[5m]))
          / sum(rate(inktable_requests_total{service="gateway"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of calls fail on the server's side.
          action: Check that NATS has a quorum and free disk. The dashboard shows which methods fail.

      # A series begins at its first error, which increase() alone would miss.
      - alert: InktableInternalErrors
        expr: >
          sum by (service) (
            increase(inktable_requests_total{outcome="INTERNAL"}[10m]) > 0
            or (inktable_requests_total{outcome="INTERNAL"} unless inktable_requests_total{outcome="INTERNAL"} offset 10m)
          )
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} service hit a bug.
          action: Report the traceback in its log. If a release brought it, roll back.

      - alert: InktableMovesSlow
        expr: >
          histogram_quantile(0.99, sum by (le) (
            rate(inktable_request_seconds_bucket{service="gateway", method="Play"}[5m])
          )) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of moves take more than 250 ms.
          action: Add gateway or rules replicas if one is near a whole core. If none is, look at the NATS disks' sync time.

      - alert: InktableDeadlinesLate
        expr: histogram_quantile(0.99, sum by (le, kind) (rate(inktable_deadline_lateness_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of {{ $labels.kind }} deadlines are applied more than 1 s late.
          action: Look at the CPU of the timer and rules replicas.

      # A deadline that is never applied has no lateness, so the alert above cannot see it.
      - alert: InktableDeadlinesStuck
        expr: min by (kind) (inktable_deadlines_overdue) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Some {{ $labels.kind }} deadlines are not being applied.
          action: The timer's log names the logs and the reason.

      - alert: InktableMessagesDropped
        expr: >
          sum(rate(inktable_commands_expired_total[2m])) > 0
          or sum(rate(inktable_nats_unsent_total[2m])) > 0
          or sum(rate(inktable_nats_dropped_total[2m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commands or notifications keep being dropped.
          action: Find the replica that is overloaded, or that keeps losing NATS.

      - alert: InktableDataDamaged
        expr: >
          sum(increase(inktable_games_lost_total[1h])) > 0
          or sum(increase(inktable_follower_skipped_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: A running game's log was gone, or a stored message could not be handled.
          action: The error in the log names it. Check NATS's disks, and who may delete from its streams.

      - alert: InktableAppendConflicts
        expr: >
          sum by (kind) (rate(inktable_append_conflicts_total[5m])) > 0.5
          and sum by (kind) (rate(inktable_append_conflicts_total[5m]))
          / sum by (kind) (rate(inktable_commits_total[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Replicas keep racing for the same {{ $labels.kind }} logs.
          action: Nothing is lost. Find the replica that is slow or restarting, which makes callers try a second one.

      - alert: InktableProjectionBehind
        expr: max(inktable_history_lag_results) > 0 or max(inktable_rating_lag_results) > 0 or max(inktable_finished_games_lag_results) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Histories or ratings are behind the results.
          action: After Redis restarts, wait while the lag falls. If it does not fall, check Redis's memory and scoring's log.

      - alert: InktableStorageFilling
        expr: max(inktable_storage_used_bytes / inktable_storage_limit_bytes) > 0.7
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: JetStream has used over 70% of the disk that it may.
          action: Enlarge the volumes and raise NATS's limit, or keep ink and games for less time. At 80% new games are refused.

      - alert: InktableReplicaBusy
        expr: max by (instance) (rate(process_cpu_seconds_total[5m])) * on (instance) group_right inktable_ready > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.service }} replica uses over 80% of a core.
          action: Add replicas, or raise the autoscaler's maximum.

      - alert: InktableWebhooksGivenUp
        expr: >
          sum(
            increase(inktable_webhook_tries_total{outcome="given_up"}[1h]) > 0
            or (inktable_webhook_tries_total{outcome="given_up"} unless inktable_webhook_tries_total{outcome="given_up"} offset 1h)
          )
        labels: {severity: warning}
        annotations:
          summary: A webhook's event was given up after its last try.
          action: Check that scoring can reach the internet, then tell the webhook's owner.
