global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs: [{ targets: ["alertmanager:9093"] }]

scrape_configs:
  - job_name: hellapagos
    static_configs:
      - targets: ["gateway:9090", "coordinator:9090", "projector:9090", "watch-node:9090"]
