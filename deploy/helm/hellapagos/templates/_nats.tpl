{{/* A share of each node's volume, in bytes. Takes (list $ PERCENT). */}}
{{- define "hellapagos.natsBytes" -}}
{{- $storage := (first .).Values.nats.storage -}}
{{- div (mul (max $storage.sizeGi $storage.grownToGi) 1073741824 (last .)) 100 -}}
{{- end -}}

{{- define "hellapagos.natsNodes" -}}
{{- .Values.nats.nodes | default 3 -}}
{{- end -}}

{{- define "hellapagos.natsTLS" -}}
tls {
  cert_file: "/etc/nats-tls/tls.crt"
  key_file: "/etc/nats-tls/tls.key"
  ca_file: "/etc/nats-tls/ca.crt"
}
{{- end -}}

{{- define "hellapagos.natsConfig" -}}
server_name: $SERVER_NAME
listen: "0.0.0.0:4222"
http: "0.0.0.0:8222"
pid_file: "/var/run/nats/nats.pid"
lame_duck_grace_period: "2s"
lame_duck_duration: "30s"
# A frozen process keeps its share of the queries until it is dropped.
ping_interval: "2s"
ping_max: 3
{{- if .Values.nats.tls.secretName }}
{{ include "hellapagos.natsTLS" . }}
{{- end }}

jetstream {
  store_dir: "/var/lib/nats"
  # The rest of the volume is for Raft's logs and the file system.
  max_file_store: {{ include "hellapagos.natsBytes" (list . 85) }}
  # Without it, a power cut can lose moves that were acknowledged.
  sync_interval: always
  {{- if .Values.nats.copyPerZone }}
  unique_tag: "zone:"
  {{- end }}
}
# A stream can be moved only to nodes that a tag names.
server_tags: [$NODE_TAG{{ if .Values.nats.copyPerZone }}, $ZONE_TAG{{ end }}]

cluster {
  name: hellapagos
  listen: "0.0.0.0:6222"
  no_advertise: true
  authorization { user: route, password: $ROUTE_PASSWORD }
  routes: $ROUTES
  {{- if .Values.nats.tls.secretName }}
  {{- include "hellapagos.natsTLS" . | nindent 2 }}
  {{- end }}
}

# All three copies count. One copy of everything must fit on any node, as a full node takes no prune either.
ACCOUNT_MAX_FILE: {{ mul 3 (include "hellapagos.natsBytes" (list . 80)) }}
{{ .Files.Get "files/accounts.conf" }}
{{- end -}}
