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
  # A cache of the site that spectators read from, such as https://cdn.play.example.
  cdnURL: ""

# Sign-in through an OpenID Connect provider.
oidc:
  issuer: ""
  # What the buttons call it. The issuer's host, if empty.
  name: ""
  clientID: ""
  # A Secret of your own with the key client-secret.
  secretName: ""

# A Secret of your own with the keys token-key, core-password, gateway-password, route-password
# and system-password. If empty, the chart makes one and keeps it through upgrades. Argo CD and
# `helm template` cannot read the old values back, so there the chart refuses to render without this.
existingSecret: ""

gateway:
  # Used when autoscaling is off.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 16
    targetCPUPercent: 70
    # Also scale on the connections that are open or due within 15 minutes, so that the pods are there before an event starts.
    # It needs the chart's Prometheus rules, and prometheus-adapter. Without them, the gateways never scale down.
    aheadOfEvents: false
    # How full of those a pod may be.
    targetConnectionsPercent: 70
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    # This also sets how many connections a pod takes: 15,000 for 1Gi, and 20,000 more for each further Gi.
    limits: { memory: 1Gi }
  # The largest roster file, for the gateways and for the Ingress. At most 64.
  maxRosterMB: 64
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
  # Nodes of the chart's own. To use an existing NATS, turn this off and fill in `external`.
  enabled: true
  # Each stream is on three of them, so more nodes take more moves. The count can only grow.
  nodes: 3
  # Keeps each stream's three copies in three zones. It needs Kubernetes 1.35, which tells a pod its zone,
  # machines in three zones, and a count of nodes that three divides.
  copyPerZone: false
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
  # For GKE's own Gateway classes, which take a time-out from a GCPBackendPolicy, and refuse one in the route.
  gke: false
  # Tells the controller that the Service speaks WebSocket. Empty it for one that refuses this. GKE never gets it.
  appProtocol: kubernetes.io/ws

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
    haproxy.org/timeout-server: 1h

networkPolicy:
  enabled: true
  # Who may reach the gateways' public port. Empty means anyone.
  publicFrom: []
  # Who may reach /metrics, pprof and NATS's monitoring port.
  monitoringFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # Lets projectors send webhooks and pushes to port 443 of public addresses.
  publicHTTPS: true
  # The roles may also reach DNS, NATS, outbound.allow and the ports of bucket.endpoint, tracing.endpoint and
  # oidc.issuer, and whatever these rules add.
  extraEgress: []

outbound:
  # Private networks that webhooks and pushes may reach, such as [10.1.2.0/24]. Any user can then send requests there.
  allow: []

# With a bucket, the site keeps its backups and its list of revocations in backups/ there, and finished games in archive/.
bucket:
  # s3://bucket/prefix
  url: ""
  endpoint: https://s3.amazonaws.com
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_REGION if the store needs it. Gateways never get it.
  secretName: ""
  backupEvery: 1h
  backupKeep: 168h
  archiveAfter: 24h
  # The name of a backup in backups/. While it is set, a Job restores that into empty volumes, and no role runs.
  restore: ""

smoke:
  # Where `helm test` plays its game. If empty, the public address, or else the Service.
  url: ""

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
