imagePullSecrets: [{ name: pull }]
nodeSelector: { pool: games }
tolerations: [{ key: games, operator: Exists }]
podAnnotations: { team: games }
gateway:
  allowedOrigins: ["https://overlay.example"]
  extraArgs: [--max-connections=20000]
  autoscaling: { aheadOfEvents: true }
  extraEnv: [{ name: OTEL_RESOURCE_ATTRIBUTES, value: deployment.environment.name=test }]
coordinator:
  autoscaling: { enabled: true }
projector:
  autoscaling: { enabled: true }
nats:
  nodes: 6
  copyPerZone: true
  storage: { sizeGi: 200, className: fast }
  tls: { secretName: nats-tls }
service: { type: LoadBalancer }
ingress: { enabled: true, host: play.example, className: nginx, tlsSecretName: play-tls }
httpRoute: { enabled: true, host: play.example, parentRefs: [{ name: public, namespace: gateways, sectionName: https }] }
site: { name: "Tom's \"club\": $(HOME)", contact: club@play.example, cdnURL: "https://cdn.play.example" }
bucket: { url: "s3://site/games", endpoint: "https://s3.example:9000", secretName: bucket }
outbound: { allow: [10.1.2.0/24, "fd00::/64"] }
oidc: { issuer: "https://id.example", clientID: "1234", secretName: play-oidc }
networkPolicy:
  publicFrom: [{ ipBlock: { cidr: 10.0.0.0/8 } }]
  extraEgress: [{ ports: [{ port: 443 }] }]
tracing: { endpoint: "https://collector.example", sampleRatio: 0.1 }
monitoring:
  prometheusOperator: true
  labels: { release: prometheus }
