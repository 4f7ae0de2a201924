global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: hellapagos
    static_configs:
      - targets: ["gateway:9090", "coordinator:9090", "projector:9090"]
