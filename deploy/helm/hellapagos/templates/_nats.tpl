{{/* A share of each node's volume, in bytes. Takes (list $ PERCENT). */}}
{{- define "hellapagos.natsBytes" -}}
{{- $storage := (first .).Values.nats.storage -}}
{{- div (mul (max $storage.sizeGi $storage.grownToGi) 1073741824 (last .)) 100 -}}
{{- end -}}

{{- define "hellapagos.natsNodes" -}}
{{- .Values.nats.nodes | default 3 -}}
{{- end -}}

{{/* The account's limit counts all three copies. It must be reached before the fullest node is at 80%, as a full node
cannot lead. That node has its share of the 48 copies of partitions, and may also have all of the streams that are not
partitioned, which are taken to be a quarter of the data. With three nodes, it has everything. */}}
{{- define "hellapagos.accountBytes" -}}
{{- $partitionsOnFullest := divf 48 (include "hellapagos.natsNodes" .) | ceil -}}
{{- $shareOnFullest := addf 0.25 (mulf 0.75 (divf $partitionsOnFullest 16)) -}}
{{- divf (mul 3 (include "hellapagos.natsBytes" (list . 80))) $shareOnFullest | int64 -}}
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

ACCOUNT_MAX_FILE: {{ include "hellapagos.accountBytes" . }}
{{ .Files.Get "files/accounts.conf" }}
{{- end -}}
