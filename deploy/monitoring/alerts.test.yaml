# Each alert must fire on the fault that it is for, and stay quiet on a near miss. Samples are a minute apart.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a service is down when its replicas are unready or gone, but not for a minute
    interval: 1m
    input_series:
      - {series: 'inktable_ready{service="gateway", instance="a"}', values: 1 0 1+0x20}
      - {series: 'inktable_ready{service="lobby", instance="b"}', values: 1 1 1 0+0x20}
      - {series: 'inktable_ready{service="rules", instance="c"}', values: 1 1 1 stale}
      - {series: 'inktable_ready{service="timer", instance="d"}', values: 1+0x20}
      - {series: 'inktable_ready{service="timer", instance="e"}', values: 0+0x20}
      - {series: 'inktable_ready{service="scoring", instance="f"}', values: 1+0x20}
      - {series: 'inktable_ready{service="tournament", instance="g"}', values: 1+0x20}
      - {series: 'inktable_ready{service="bots", instance="h"}', values: 1+0x20}
    promql_expr_test:
      - {eval_time: 1m, expr: 'ALERTS{alertname="InktableServiceDown", alertstate="firing"}', exp_samples: []}
      - eval_time: 5m
        expr: count by (service) (ALERTS{alertname="InktableServiceDown", alertstate="firing"})
        exp_samples: [{labels: '{service="lobby"}', value: 1}, {labels: '{service="rules"}', value: 1}]

  - name: one ready replica is too few
    interval: 1m
    input_series:
      - {series: 'inktable_ready{service="rules", instance="a"}', values: 1+0x20}
      - {series: 'inktable_ready{service="rules", instance="b"}', values: 0+0x20}
      - {series: 'inktable_ready{service="lobby", instance="c"}', values: 1+0x20}
      - {series: 'inktable_ready{service="lobby", instance="d"}', values: 1+0x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: InktableNoSpareReplica}
      - eval_time: 15m
        alertname: InktableNoSpareReplica
        exp_alerts:
          - exp_labels: {service: rules, severity: warning}
            exp_annotations:
              summary: Only one rules replica is ready.
              action: Find why the others are not scheduled, restart, or are not ready.

  - name: failures count, and the rules' refusals do not
    interval: 1m
    input_series:
      - {series: 'inktable_requests_total{service="gateway", outcome="OK"}', values: 0+600x40}
      - {series: 'inktable_requests_total{service="gateway", outcome="NOT_HOST"}', values: 0+300x40}
      - {series: 'inktable_requests_total{service="gateway", outcome="UNAVAILABLE"}', values: 0+30x20 700+100x19}
    promql_expr_test:
      - {eval_time: 20m, expr: &failing 'count(ALERTS{alertname="InktableCallsFailing", alertstate="firing"})'}
      - {eval_time: 30m, expr: *failing, exp_samples: &one [{labels: "{}", value: 1}]}

  - name: a first internal error shows, then clears, and so does the next
    interval: 1m
    input_series:
      - {series: 'inktable_requests_total{service="lobby", outcome="INTERNAL"}', values: _ _ 1+0x20 2+0x10}
    promql_expr_test:
      - {eval_time: 3m, expr: &bug 'count(ALERTS{alertname="InktableInternalErrors", service="lobby"})', exp_samples: *one}
      - {eval_time: 20m, expr: *bug}
      - {eval_time: 25m, expr: *bug, exp_samples: *one}

  - name: slow moves count, and other slow calls do not
    interval: 1m
    input_series:
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="Play", le="0.25"}', values: 0+995x20 20850+950x19}
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="Play", le="0.5"}', values: 0+1000x40}
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="Play", le="+Inf"}', values: 0+1000x40}
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="ExportGame", le="0.25"}', values: 0+0x40}
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="ExportGame", le="0.5"}', values: 0+100x40}
      - {series: 'inktable_request_seconds_bucket{service="gateway", method="ExportGame", le="+Inf"}', values: 0+100x40}
    promql_expr_test:
      - {eval_time: 20m, expr: &slow 'count(ALERTS{alertname="InktableMovesSlow", alertstate="firing"})'}
      - {eval_time: 35m, expr: *slow, exp_samples: *one}

  - name: late deadlines are told by kind
    interval: 1m
    input_series:
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="game", le="1.0"}', values: 0+90x20}
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="game", le="2.5"}', values: 0+100x20}
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="game", le="+Inf"}', values: 0+100x20}
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="room", le="1.0"}', values: 0+100x20}
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="room", le="2.5"}', values: 0+100x20}
      - {series: 'inktable_deadline_lateness_seconds_bucket{kind="room", le="+Inf"}', values: 0+100x20}
    promql_expr_test:
      - eval_time: 15m
        expr: count by (kind) (ALERTS{alertname="InktableDeadlinesLate", alertstate="firing"})
        exp_samples: &games [{labels: '{kind="game"}', value: 1}]

  - name: conflicts count when they are both many and a large share
    interval: 1m
    input_series:
      - {series: 'inktable_append_conflicts_total{kind="game"}', values: 0+120x20}
      - {series: 'inktable_commits_total{kind="game"}', values: 0+600x20}
      - {series: 'inktable_append_conflicts_total{kind="room"}', values: 0+120x20}
      - {series: 'inktable_commits_total{kind="room"}', values: 0+6000x20}
      - {series: 'inktable_append_conflicts_total{kind="tournament"}', values: 0+1x20}
      - {series: 'inktable_commits_total{kind="tournament"}', values: 0+2x20}
    promql_expr_test:
      - eval_time: 20m
        expr: count by (kind) (ALERTS{alertname="InktableAppendConflicts", alertstate="firing"})
        exp_samples: *games

  - name: a rebuild that ends is no trouble, and a lag that stays is
    interval: 1m
    input_series:
      - {series: inktable_history_lag_results, values: 1000-100x10 0+0x30}
      - {series: inktable_rating_lag_results, values: 0+0x19 7+0x20}
    promql_expr_test:
      - {eval_time: 18m, expr: &behind 'count(ALERTS{alertname="InktableProjectionBehind", alertstate="firing"})'}
      - {eval_time: 36m, expr: *behind, exp_samples: *one}

  - name: a store that passes 70% counts, and one whose limit is not known does not
    interval: 1m
    input_series:
      - {series: 'inktable_storage_used_bytes{instance="a"}', values: 690+0x10 710+0x10}
      - {series: 'inktable_storage_limit_bytes{instance="a"}', values: 1000+0x21}
      - {series: 'inktable_storage_used_bytes{instance="b"}', values: 5000+0x21}
      - {series: 'inktable_storage_limit_bytes{instance="b"}', values: NaN+0x21}
    promql_expr_test:
      - {eval_time: 15m, expr: &filling 'count(ALERTS{alertname="InktableStorageFilling", alertstate="firing"})'}
      - {eval_time: 16m, expr: *filling, exp_samples: *one}

  - name: a busy replica counts, and other programs do not
    interval: 1m
    input_series:
      - {series: 'inktable_ready{service="gateway", instance="a"}', values: 1+0x20}
      - {series: 'inktable_ready{service="rules", instance="b"}', values: 1+0x20}
      - {series: 'process_cpu_seconds_total{instance="a"}', values: 0+55x20}
      - {series: 'process_cpu_seconds_total{instance="b"}', values: 0+40x20}
      - {series: 'process_cpu_seconds_total{instance="c", job="one"}', values: 0+60x20}
      - {series: 'process_cpu_seconds_total{instance="c", job="another"}', values: 0+60x20}
    promql_expr_test:
      - eval_time: 20m
        expr: count by (service) (ALERTS{alertname="InktableReplicaBusy", alertstate="firing"})
        exp_samples: [{labels: '{service="gateway"}', value: 1}]

  - name: an event that is given up counts, and one that is tried again does not
    interval: 1m
    input_series:
      - {series: 'inktable_webhook_tries_total{outcome="failed"}', values: 0+5x90}
      - {series: 'inktable_webhook_tries_total{outcome="given_up"}', values: _ _ _ _ _ 1+0x85}
    promql_expr_test:
      - {eval_time: 4m, expr: &given-up 'count(ALERTS{alertname="InktableWebhooksGivenUp"})'}
      - {eval_time: 6m, expr: *given-up, exp_samples: *one}
      - {eval_time: 70m, expr: *given-up}

  - name: a deadline that stays overdue counts, and one that is applied late does not
    interval: 1m
    input_series:
      - {series: 'inktable_deadlines_overdue{kind="game"}', values: 0 9 0 0 0 1+0x5}
    promql_expr_test:
      - {eval_time: 4m, expr: &stuck 'count(ALERTS{alertname="InktableDeadlinesStuck", alertstate="firing"})'}
      - {eval_time: 8m, expr: *stuck, exp_samples: *one}

  - name: steady drops count, and those of one failover do not
    interval: 1m
    input_series:
      - {series: 'inktable_commands_expired_total{kind="game"}', values: 0 50+0x19 51+1x20}
    promql_expr_test:
      - {eval_time: 12m, expr: &dropped 'count(ALERTS{alertname="InktableMessagesDropped", alertstate="firing"})'}
      - {eval_time: 35m, expr: *dropped, exp_samples: *one}

  - name: one lost game shows for an hour
    interval: 1m
    input_series:
      - {series: inktable_games_lost_total, values: 0+0x4 1+0x85}
    promql_expr_test:
      - {eval_time: 4m, expr: &damaged 'count(ALERTS{alertname="InktableDataDamaged"})'}
      - {eval_time: 6m, expr: *damaged, exp_samples: *one}
      - {eval_time: 70m, expr: *damaged}
