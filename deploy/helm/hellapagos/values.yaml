image:
  # Where you pushed the image that the Dockerfile builds.
  repository: hellapagos
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

logLevel: info

site:
  # The address that people use, such as https://play.example. If empty, it follows httpRoute or ingress.
  publicURL: ""
  # What the About page says.
  name: Hellapagos
  contact: ""

# Sign-in through an OpenID Connect provider.
oidc:
  issuer: ""
  # What the buttons call it. The issuer's host, if empty.
  name: ""
  clientID: ""
  # A Secret of your own with the key client-secret.
  secretName: ""

# A Secret of your own with the keys token-key, core-password, gateway-password, route-password
# and system-password. If empty, the chart makes one and keeps it through upgrades. Tools that only
# render the chart, as Argo CD does, cannot read the old values back, and must set this.
existingSecret: ""

gateway:
  # Used when autoscaling is off.
  replicas: 2
  autoscaling: { enabled: true, minReplicas: 2, maxReplicas: 10, targetCPUPercent: 70 }
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 1Gi }
  # Sockets and event streams on one pod. Each takes about 40 KB of its memory.
  maxConnections: 15000
  # Where your controller's pods are, when httpRoute or ingress is on. Their X-Forwarded-For is believed.
  trustedProxies: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, "fc00::/7"]
  # How many proxies in a row to believe: the controller, and any load balancer before it that adds to the header.
  trustedHops: 1
  # Other sites whose pages may call the API.
  allowedOrigins: []
  extraArgs: []
  extraEnv: []

# There are 16 partitions, so more than 16 coordinators or projectors stand idle.
coordinator:
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 8, targetCPUPercent: 70 }
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  extraArgs: []
  extraEnv: []

projector:
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 8, targetCPUPercent: 70 }
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  extraArgs: []
  extraEnv: []

# For the pods of the three roles.
nodeSelector: {}
tolerations: []
podAnnotations: {}

nats:
  # Three nodes of the chart's own. To use an existing NATS, turn this off and fill in `external`.
  enabled: true
  image: nats:2.15.4-alpine
  # The tag of our own image that checks a node's files before it starts. Left empty it follows image.tag,
  # so each upgrade also restarts the nodes, one at a time.
  healTag: ""
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 2Gi }
  storage:
    # Each node's volume, when it is first made.
    sizeGi: 50
    # Set this after growing the volumes: Kubernetes does not let sizeGi change.
    grownToGi: 0
    className: ""
  nodeSelector: {}
  tolerations: []
  tls:
    # A Secret with tls.crt, tls.key and ca.crt turns TLS on, for clients and between nodes. Its certificate
    # covers *.FULLNAME-nats.NAMESPACE.svc, for server and client use. For an existing NATS, ca.crt is enough.
    secretName: ""
    # How often each node looks for a renewed certificate.
    checkSeconds: 60
  external:
    urls: []
    # Copies of each stream.
    replicas: 3
    # Secrets with the keys user and password, or with the key nats.creds if `credsFile` is on.
    # Coordinators and projectors use the first, and gateways the second. Empty means no sign-in.
    coreSecret: ""
    gatewaySecret: ""
    credsFile: false

service:
  type: ClusterIP
  port: 80

# For a Gateway API controller. TLS ends at your Gateway.
httpRoute:
  enabled: false
  host: ""
  # The Gateway's HTTPS listener, such as [{ name: public, namespace: gateways, sectionName: https }].
  parentRefs: []

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  # Streams stay open for hours, and must not be buffered. These say so to ingress-nginx and HAProxy.
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 32m
    haproxy.org/timeout-server: 1h

networkPolicy:
  enabled: true
  # Who may reach the gateways' public port. Empty means anyone.
  publicFrom: []
  # Who may reach /metrics, pprof and NATS's monitoring port.
  monitoringFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # The roles may reach DNS, NATS and the ports of tracing.endpoint and oidc.issuer, and whatever these rules add.
  extraEgress: []

backup:
  # s3://bucket/prefix. Empty means no backups.
  to: ""
  every: 1h
  keep: 168h
  endpoint: https://s3.amazonaws.com
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_REGION if the store needs it.
  secretName: ""

tracing:
  # An OTLP/HTTP receiver, such as http://collector.monitoring:4318. Empty means no tracing.
  endpoint: ""
  # The share of commands and games that are traced.
  sampleRatio: 1

monitoring:
  # A PodMonitor and a PrometheusRule. They need the Prometheus Operator.
  prometheusOperator: false
  # What your Prometheus selects those two by.
  labels: {}
  # A ConfigMap that Grafana's dashboard sidecar picks up.
  dashboard: true
