rule_files: [../../../deploy/helm/hellapagos/files/alerts.yml]
evaluation_interval: 1m

tests:
  - name: every role stops after five minutes
    interval: 1m
    input_series:
      - { series: 'hellapagos_connections{job="hellapagos",transport="sse"}', values: 0x5 stale }
      - { series: 'hellapagos_partitions_owned{job="hellapagos",role="coordinator"}', values: 16x5 stale }
      - { series: 'hellapagos_partitions_owned{job="hellapagos",role="projector"}', values: 16x5 stale }
    alert_rule_test:
      - { eval_time: 5m, alertname: HellapagosRoleDown }
      - eval_time: 8m
        alertname: HellapagosRoleDown
        exp_alerts:
          - exp_labels: { severity: critical, role: gateway }
            exp_annotations: { summary: No gateway is running. }
          - exp_labels: { severity: critical, role: coordinator }
            exp_annotations: { summary: No coordinator is running. }
          - exp_labels: { severity: critical, role: projector }
            exp_annotations: { summary: No projector is running. }

  - name: the archive fails for 80 minutes
    interval: 1m
    input_series:
      - { series: 'hellapagos_archive_failures_total{job="hellapagos"}', values: 0+16x80 1280x30 }
      - { series: 'hellapagos_backup_uncovered_logs{job="hellapagos"}', values: 0x110 }
    alert_rule_test:
      - { eval_time: 30m, alertname: HellapagosArchiveFailing }
      - eval_time: 70m
        alertname: HellapagosArchiveFailing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: Logs cannot be moved to the archive or copied from it. }
      - { eval_time: 100m, alertname: HellapagosArchiveFailing }

  - name: no backup for 70 minutes, and then only one
    interval: 1m
    input_series:
      - { series: 'hellapagos_last_backup_timestamp_seconds{job="hellapagos",instance="a"}', values: 0x69 4200x60 }
      - { series: 'hellapagos_last_backup_timestamp_seconds{job="hellapagos",instance="b"}', values: 0x130 }
      - { series: 'hellapagos_backup_interval_seconds{job="hellapagos",instance="a"}', values: 600x130 }
    alert_rule_test:
      - eval_time: 65m
        alertname: HellapagosBackupMissing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: There is no backup. }
      - { eval_time: 65m, alertname: HellapagosBackupOld }
      - { eval_time: 85m, alertname: HellapagosBackupMissing }
      - { eval_time: 85m, alertname: HellapagosBackupOld }
      - eval_time: 110m
        alertname: HellapagosBackupOld
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The last good backup is 40m 0s old. }

  - name: a short handover, and later a long gap
    interval: 1m
    input_series:
      - { series: 'hellapagos_partitions{job="hellapagos"}', values: 16x20 }
      - { series: 'hellapagos_partitions_owned{job="hellapagos",role="projector",instance="a"}', values: 8x20 }
      - { series: 'hellapagos_partitions_owned{job="hellapagos",role="projector",instance="b"}', values: 8 8 0 8x5 3x10 }
    alert_rule_test:
      - { eval_time: 3m, alertname: HellapagosPartitionsUnowned }
      - eval_time: 12m
        alertname: HellapagosPartitionsUnowned
        exp_alerts:
          - exp_labels: { severity: critical, role: projector }
            exp_annotations: { summary: 5 partitions have no projector. }

  - name: both roles park the same two tables
    interval: 1m
    input_series:
      - { series: 'hellapagos_parked_tables{job="hellapagos",role="coordinator"}', values: 0 0 2 2 }
      - { series: 'hellapagos_parked_tables{job="hellapagos",role="projector"}', values: 0 0 2 2 }
    alert_rule_test:
      - { eval_time: 1m, alertname: HellapagosTablesParked }
      - eval_time: 3m
        alertname: HellapagosTablesParked
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 2 tables are stopped by a record that cannot be read. }

  - name: one handler fails once, and another never finishes
    interval: 1m
    input_series:
      - { series: 'hellapagos_reactor_failures_total{job="hellapagos",handler="announce"}', values: 0 1x20 }
      - { series: 'hellapagos_reactor_backlog{job="hellapagos",handler="erase-account"}', values: 0 1x20 }
    alert_rule_test:
      - { eval_time: 9m, alertname: HellapagosEffectsStuck }
      - eval_time: 15m
        alertname: HellapagosEffectsStuck
        exp_alerts:
          - exp_labels: { severity: warning, handler: erase-account }
            exp_annotations: { summary: The reactor's handler erase-account keeps failing or is behind. }

  - name: a projector stalls
    interval: 1m
    input_series:
      - { series: 'hellapagos_lag_seconds{job="hellapagos",role="projector"}', values: 0.2x5 60+60x5 }
    alert_rule_test:
      - { eval_time: 5m, alertname: HellapagosLagging }
      - eval_time: 8m
        alertname: HellapagosLagging
        exp_alerts:
          - exp_labels: { severity: critical, role: projector }
            exp_annotations: { summary: A projector is 3m 0s behind. }

  - name: appends are slow and decisions are quick
    interval: 1m
    input_series:
      - { series: 'hellapagos_stage_duration_seconds_bucket{job="hellapagos",stage="append",le="0.5"}', values: 0+90x20 }
      - { series: 'hellapagos_stage_duration_seconds_bucket{job="hellapagos",stage="append",le="1"}', values: 0+100x20 }
      - { series: 'hellapagos_stage_duration_seconds_bucket{job="hellapagos",stage="append",le="+Inf"}', values: 0+100x20 }
      - { series: 'hellapagos_stage_duration_seconds_bucket{job="hellapagos",stage="decide",le="0.5"}', values: 0+100x20 }
      - { series: 'hellapagos_stage_duration_seconds_bucket{job="hellapagos",stage="decide",le="+Inf"}', values: 0+100x20 }
    alert_rule_test:
      - { eval_time: 5m, alertname: HellapagosStageSlow }
      - eval_time: 15m
        alertname: HellapagosStageSlow
        exp_alerts:
          - exp_labels: { severity: warning, stage: append }
            exp_annotations: { summary: One command in 100 spends over half a second in the append stage. }

  - name: one election, and later a lasting fault
    interval: 30s
    input_series:
      - { series: 'hellapagos_commands_unanswered_total{job="hellapagos"}', values: 0 0 9x20 10+5x30 }
    alert_rule_test:
      - { eval_time: 7m, alertname: HellapagosCommandsUnanswered }
      - eval_time: 20m
        alertname: HellapagosCommandsUnanswered
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Commands keep getting no verdict. }

  - name: a fifth of requests start to fail
    interval: 1m
    input_series:
      - { series: 'hellapagos_http_requests_total{job="hellapagos",status="200"}', values: 0+80x40 }
      - { series: 'hellapagos_http_requests_total{job="hellapagos",status="503"}', values: 0x15 20+20x24 }
    alert_rule_test:
      - { eval_time: 15m, alertname: HellapagosRequestsFailing }
      - eval_time: 35m
        alertname: HellapagosRequestsFailing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: 20% of requests fail. }

  - name: an outage is made good
    interval: 1m
    input_series:
      - { series: 'hellapagos_outage_extensions_total{job="hellapagos"}', values: 0x5 40x30 }
    alert_rule_test:
      - { eval_time: 5m, alertname: HellapagosClocksExtended }
      - eval_time: 8m
        alertname: HellapagosClocksExtended
        exp_alerts:
          - exp_labels: { severity: info }
            exp_annotations: { summary: Players were given back the time of an outage. }
      - { eval_time: 30m, alertname: HellapagosClocksExtended }

  - name: a node restarts, and later stays down
    interval: 1m
    input_series:
      - { series: 'hellapagos_nats_copies_behind{job="hellapagos"}', values: 0 1 1 0x10 1x15 }
    alert_rule_test:
      - { eval_time: 12m, alertname: HellapagosNATSDegraded }
      - eval_time: 27m
        alertname: HellapagosNATSDegraded
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: A NATS node is down or behind. Losing another stops all games. }

  - name: 14.4 GB a day goes into 144 GB, through a restart
    interval: 1m
    input_series:
      - { series: 'hellapagos_storage_bytes{job="hellapagos",kind="limit"}', values: 144e9x120 }
      - { series: 'hellapagos_storage_bytes{job="hellapagos",kind="used",instance="old"}', values: 0+1e7x59 stale }
      - { series: 'hellapagos_storage_bytes{job="hellapagos",kind="used",instance="new"}', values: _x60 6e8+1e7x60 }
    alert_rule_test:
      - eval_time: 2h
        alertname: HellapagosDiskFillingUp
        exp_alerts:
          - exp_labels: { severity: warning, job: hellapagos }
            exp_annotations: { summary: "The disk is full in 10 days, at the pace of the last three." }
      - { eval_time: 2h, alertname: HellapagosDiskAlmostFull }

  - name: a nearly full disk that is being pruned
    interval: 1m
    input_series:
      - { series: 'hellapagos_storage_bytes{job="hellapagos",kind="limit"}', values: 100e9x120 }
      - { series: 'hellapagos_storage_bytes{job="hellapagos",kind="used"}', values: 96e9-1e8x120 }
    alert_rule_test:
      - eval_time: 10m
        alertname: HellapagosDiskAlmostFull
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: The disk is 95% full. No move is taken once it is full. }
      - { eval_time: 2h, alertname: HellapagosDiskFillingUp }

  - name: damage, and a store that fills and is pruned
    interval: 1m
    input_series:
      - { series: 'hellapagos_damaged_streams{job="hellapagos"}', values: 0x9 2x10 }
      - { series: 'hellapagos_storage_pressure{job="hellapagos"}', values: 1x9 0x10 }
    alert_rule_test:
      - { eval_time: 5m, alertname: HellapagosStorageDamaged }
      - eval_time: 15m
        alertname: HellapagosStorageDamaged
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 2 streams have damaged or missing records. }
      - eval_time: 5m
        alertname: HellapagosStorageRefusing
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Storage is too full for new tables and tournaments. }
      - { eval_time: 15m, alertname: HellapagosStorageRefusing }

  - name: the connections that the gateways' autoscaler expects
    interval: 1m
    input_series:
      - { series: 'hellapagos_connections{job="hellapagos",namespace="games",pod="a",transport="sse"}', values: 100x5 }
      - { series: 'hellapagos_connections{job="hellapagos",namespace="games",pod="a",transport="websocket"}', values: 2000x5 }
      - { series: 'hellapagos_entrants_due{job="hellapagos",namespace="games",pod="b"}', values: 30000x5 }
      - { series: 'hellapagos_entrants_due{job="hellapagos",namespace="games",pod="c"}', values: 5x5 }
    promql_expr_test:
      - expr: hellapagos:connections:expected
        eval_time: 5m
        exp_samples:
          - { labels: 'hellapagos:connections:expected{job="hellapagos",namespace="games"}', value: 32105 }
