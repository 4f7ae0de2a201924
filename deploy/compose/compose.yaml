# The three roles, NATS, Prometheus, Alertmanager and Grafana on one host. docs/operators/operations.md says how to start it.
name: hellapagos

x-role: &role
  build: ../..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 45s
  depends_on:
    nats: { condition: service_healthy }

x-environment: &environment
  HELLAPAGOS_NATS: nats://nats:4222
  HELLAPAGOS_REPLICAS: "1"
  HELLAPAGOS_NATS_USER: core
  HELLAPAGOS_NATS_PASSWORD: ${CORE_PASSWORD:?put it in deploy/compose/.env}
  HELLAPAGOS_OPS_LISTEN: 0.0.0.0:9090
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}

x-archive: &archive
  HELLAPAGOS_ARCHIVE: ${ARCHIVE:-/var/archive}
  AWS_ENDPOINT_URL: ${AWS_ENDPOINT_URL:-}
  AWS_REGION: ${AWS_REGION:-}
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}

services:
  gateway:
    <<: *role
    entrypoint: [/usr/local/bin/gateway]
    environment:
      <<: *environment
      HELLAPAGOS_NATS_USER: gateway
      HELLAPAGOS_NATS_PASSWORD: ${GATEWAY_PASSWORD:?put it in deploy/compose/.env}
      HELLAPAGOS_TOKEN_KEY: ${TOKEN_KEY:?put it in deploy/compose/.env}
      HELLAPAGOS_LISTEN: 0.0.0.0:8080
      HELLAPAGOS_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-}
      HELLAPAGOS_PUBLIC_URL: ${PUBLIC_URL:-}
      HELLAPAGOS_CDN_URL: ${CDN_URL:-}
      HELLAPAGOS_SITE_NAME: ${SITE_NAME:-Hellapagos}
      HELLAPAGOS_CONTACT: ${CONTACT:-}
      HELLAPAGOS_OIDC_ISSUER: ${OIDC_ISSUER:-}
      HELLAPAGOS_OIDC_NAME: ${OIDC_NAME:-}
      HELLAPAGOS_OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
      HELLAPAGOS_OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
    ports: ["${LISTEN:-127.0.0.1:8080}:8080"]

  coordinator:
    <<: *role
    entrypoint: [/usr/local/bin/coordinator]
    environment:
      <<: [*environment, *archive]
    volumes: ["archive:/var/archive:ro"]
    ports: ["127.0.0.1:9091:9090"]

  projector:
    <<: *role
    entrypoint: [/usr/local/bin/projector]
    environment:
      <<: [*environment, *archive]
      HELLAPAGOS_CACHE_DIR: /cache
      HELLAPAGOS_OUTBOUND_ALLOW: ${OUTBOUND_ALLOW:-}
      HELLAPAGOS_ARCHIVE_AFTER: ${ARCHIVE_AFTER:-24h}
      HELLAPAGOS_BACKUP_TO: ${BACKUP_TO:-/var/backups}
      HELLAPAGOS_BACKUP_EVERY: ${BACKUP_EVERY:-24h}
      HELLAPAGOS_BACKUP_KEEP: ${BACKUP_KEEP:-168h}
    # The cache has no name, so that each projector gets its own.
    volumes: [/cache, "archive:/var/archive", "backups:/var/backups"]

  nats:
    build: { context: ../.., target: nats }
    # NATS would cut a damaged file short in silence. It also reads 20GB as 20GiB, but 20G and 20Gi as they are meant.
    entrypoint:
      - /bin/sh
      - -c
      - ${ACCEPT_LOSS:+true ||} hellapagos heal-node /var/lib/nats && export ACCOUNT_MAX_FILE=$${STORAGE%[Bb]} && exec nats-server --config /etc/nats/nats.conf
    restart: unless-stopped
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 10s
      start_period: 30m
    environment:
      # NATS parses a variable as configuration, where 12e3 is a number: hence the quotes.
      CORE_PASSWORD: '"${CORE_PASSWORD}"'
      GATEWAY_PASSWORD: '"${GATEWAY_PASSWORD}"'
      SYSTEM_PASSWORD: '"${SYSTEM_PASSWORD:?put it in deploy/compose/.env}"'
      STORAGE: ${STORAGE:-20GB}
    volumes:
      - ./nats.conf:/etc/nats/nats.conf:ro
      - ../helm/hellapagos/files/accounts.conf:/etc/nats/accounts.conf:ro
      - nats:/var/lib/nats

  # Reads NATS's files each day, so that damage raises an alert while a backup still holds what was lost.
  watch-node:
    <<: *role
    # NATS runs as root, and lets no other user read its files.
    user: "0"
    entrypoint: [/usr/local/bin/hellapagos, watch-node, /var/lib/nats]
    environment:
      HELLAPAGOS_OPS_LISTEN: 0.0.0.0:9090
      HELLAPAGOS_CHECK_EVERY: ${CHECK_EVERY:-24h}
    volumes: ["nats:/var/lib/nats:ro"]

  prometheus:
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus, --enable-feature=exemplar-storage]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../helm/hellapagos/files/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command: [--config.file=/etc/alertmanager/alertmanager.yml, --storage.path=/alertmanager, --cluster.listen-address=]
    restart: unless-stopped
    ports: ["127.0.0.1:9093:9093"]
    configs: [{ source: alertmanager, target: /etc/alertmanager/alertmanager.yml }]
    volumes: ["alertmanager:/alertmanager"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?put it in deploy/compose/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/hellapagos.json
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ../helm/hellapagos/files/dashboard.json:/etc/grafana/hellapagos.json:ro

configs:
  # It is here, and not in a file, as Alertmanager reads no variables. A line is left empty if its variable is.
  alertmanager:
    content: |
      global:
        smtp_smarthost: '${SMTP_HOST:-}'
        smtp_from: '${SMTP_FROM:-${ALERT_EMAIL:-}}'
        smtp_auth_username: '${SMTP_USER:-}'
        smtp_auth_password: '${SMTP_PASSWORD:-}'
      route:
        receiver: operator
        group_by: [alertname]
        group_wait: 0s
        repeat_interval: 12h
        routes: [{ matchers: [severity=info], receiver: nobody }]
      receivers:
        - name: nobody
        - name: operator
          ${ALERT_EMAIL:+email_configs: [to: '${ALERT_EMAIL}']}
          ${ALERT_SLACK_URL:+slack_configs: [api_url: '${ALERT_SLACK_URL}']}
          ${ALERT_WEBHOOK_URL:+webhook_configs: [url: '${ALERT_WEBHOOK_URL}']}

volumes:
  alertmanager:
  archive:
  backups:
  nats:
  prometheus:
