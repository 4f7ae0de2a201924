# docs/operators/operations.md says what to do for each alert. Each rule is a measure, a comparison and a number.
groups:
  - name: hellapagos
    rules:
      - alert: HellapagosRoleDown
        expr: (count(hellapagos_connections{job="hellapagos"}) or vector(0)) < 1
        for: 1m
        labels: { severity: critical, role: gateway }
        annotations: { summary: No gateway is running. }
      - alert: HellapagosRoleDown
        expr: (count(hellapagos_partitions_owned{job="hellapagos",role="coordinator"}) or vector(0)) < 1
        for: 1m
        labels: { severity: critical, role: coordinator }
        annotations: { summary: No coordinator is running. }
      - alert: HellapagosRoleDown
        expr: (count(hellapagos_partitions_owned{job="hellapagos",role="projector"}) or vector(0)) < 1
        for: 1m
        labels: { severity: critical, role: projector }
        annotations: { summary: No projector is running. }

      - alert: HellapagosPartitionsUnowned
        expr: scalar(max(hellapagos_partitions{job="hellapagos"})) - sum by (role) (hellapagos_partitions_owned{job="hellapagos"}) > 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "{{ $value }} partitions have no {{ $labels.role }}." }

      - alert: HellapagosTablesParked
        expr: max(sum by (role) (hellapagos_parked_tables{job="hellapagos"})) > 0
        labels: { severity: critical }
        annotations: { summary: "{{ $value }} tables are stopped by a record that cannot be read." }

      - alert: HellapagosEffectsStuck
        expr: sum by (handler) (hellapagos_reactor_backlog{job="hellapagos",handler!="deliver-webhook"}) > 0 or sum by (handler) (increase(hellapagos_reactor_failures_total{job="hellapagos"}[2m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The reactor's handler {{ $labels.handler }} keeps failing or is behind." }

      - alert: HellapagosStorageDamaged
        expr: max(hellapagos_damaged_streams{job="hellapagos"}) > 0
        labels: { severity: critical }
        annotations: { summary: "{{ $value }} streams have damaged or missing records." }

      - alert: HellapagosArchiveFailing
        expr: >-
          sum(increase(hellapagos_archive_failures_total{job="hellapagos"}[10m])) > 0
          or max(hellapagos_backup_uncovered_logs{job="hellapagos"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations: { summary: Logs cannot be moved to the archive or copied from it. }

      - alert: HellapagosBackupMissing
        expr: max(hellapagos_last_backup_timestamp_seconds{job="hellapagos"}) < 1
        for: 1h
        labels: { severity: warning }
        annotations: { summary: There is no backup. }

      - alert: HellapagosBackupOld
        expr: >-
          time() - max(hellapagos_last_backup_timestamp_seconds{job="hellapagos"}) > 2 * max(hellapagos_backup_interval_seconds{job="hellapagos"})
          and max(hellapagos_last_backup_timestamp_seconds{job="hellapagos"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The last good backup is {{ $value | humanizeDuration }} old." }

      - alert: HellapagosLagging
        expr: max by (role) (hellapagos_lag_seconds{job="hellapagos"}) > 5
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "A {{ $labels.role }} is {{ $value | humanizeDuration }} behind." }

      - alert: HellapagosStageSlow
        expr: histogram_quantile(0.99, sum by (stage, le) (rate(hellapagos_stage_duration_seconds_bucket{job="hellapagos"}[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "One command in 100 spends over half a second in the {{ $labels.stage }} stage." }

      - alert: HellapagosCommandsUnanswered
        expr: sum(rate(hellapagos_commands_unanswered_total{job="hellapagos"}[2m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: Commands keep getting no verdict. }

      - alert: HellapagosRequestsFailing
        expr: >-
          (sum(rate(hellapagos_http_requests_total{job="hellapagos",status=~"5.."}[5m])) or vector(0))
          / sum(rate(hellapagos_http_requests_total{job="hellapagos"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "{{ $value | humanizePercentage }} of requests fail." }

      - alert: HellapagosClocksExtended
        expr: sum(increase(hellapagos_outage_extensions_total{job="hellapagos"}[15m])) > 0
        labels: { severity: info }
        annotations: { summary: Players were given back the time of an outage. }

      - alert: HellapagosNATSDegraded
        expr: max(hellapagos_nats_copies_behind{job="hellapagos"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: A NATS node is down or behind. Losing another stops all games. }

      # The gateways' autoscaler reads this. An entrant who comes early counts twice, which leaves room for spectators.
      - record: hellapagos:connections:expected
        expr: sum by (job, namespace) (hellapagos_connections{job="hellapagos"} or hellapagos_entrants_due{job="hellapagos"})

      # Without the pod's labels, the trend outlives a restart.
      - record: hellapagos:storage_bytes:max
        expr: max by (job, namespace, kind) (hellapagos_storage_bytes{job="hellapagos"})
      - record: hellapagos:days_until_full
        expr: >-
          (hellapagos:storage_bytes:max{job="hellapagos",kind="limit"} - ignoring (kind) hellapagos:storage_bytes:max{job="hellapagos",kind="used"})
          / ignoring (kind) clamp_min(deriv(hellapagos:storage_bytes:max{job="hellapagos",kind="used"}[3d]), 1) / 86400

      - alert: HellapagosDiskFillingUp
        expr: hellapagos:days_until_full{job="hellapagos"} < 14
        for: 1h
        labels: { severity: warning }
        annotations: { summary: 'The disk is full in {{ $value | printf "%.0f" }} days, at the pace of the last three.' }

      - alert: HellapagosDiskAlmostFull
        expr: max(hellapagos_storage_bytes{job="hellapagos",kind="used"}) / max(hellapagos_storage_bytes{job="hellapagos",kind="limit"}) > 0.9
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The disk is {{ $value | humanizePercentage }} full. No move is taken once it is full." }

      - alert: HellapagosStorageRefusing
        expr: max(hellapagos_storage_pressure{job="hellapagos"}) > 0
        labels: { severity: critical }
        annotations: { summary: Storage is too full for new tables and tournaments. }
