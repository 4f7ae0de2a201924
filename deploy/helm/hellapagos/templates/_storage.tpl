{{/* How a pod reaches NATS and the bucket. The first four take (list $ ACCOUNT), which is core or gateway. */}}

{{/* The operator's Secret for an existing NATS, if there is one. */}}
{{- define "hellapagos.externalSecret" -}}
{{- $nats := (first .).Values.nats -}}
{{- if not $nats.enabled }}{{ get $nats.external (printf "%sSecret" (last .)) }}{{ end -}}
{{- end -}}

{{- define "hellapagos.natsArgs" -}}
{{- $nats := (first .).Values.nats -}}
- --nats={{ include "hellapagos.natsURLs" (first .) }}
- --replicas={{ ternary 3 $nats.external.replicas $nats.enabled }}
{{- if $nats.enabled }}
- --nats-user={{ last . }}
{{- end }}
{{- if and (include "hellapagos.externalSecret" .) $nats.external.credsFile }}
- --nats-creds=/etc/nats-creds/nats.creds
{{- end }}
{{- if $nats.tls.secretName }}
- --nats-ca=/etc/nats-tls/ca.crt
{{- end }}
{{- end -}}

{{- define "hellapagos.natsEnv" -}}
{{- $nats := (first .).Values.nats }}
{{- $external := include "hellapagos.externalSecret" . }}
{{- if $nats.enabled }}
{{ include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_PASSWORD" (include "hellapagos.secretName" (first .)) (printf "%s-password" (last .))) }}
{{- else if and $external (not $nats.external.credsFile) }}
{{ include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_USER" $external "user") }}
{{ include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_PASSWORD" $external "password") }}
{{- end }}
{{- end -}}

{{/* An object with the lists `mounts` and `volumes`. */}}
{{- define "hellapagos.natsFiles" -}}
{{- $nats := (first .).Values.nats }}
{{- $creds := and $nats.external.credsFile (include "hellapagos.externalSecret" .) }}
mounts:
  {{- if $creds }}
  - { name: nats-creds, mountPath: /etc/nats-creds, readOnly: true }
  {{- end }}
  {{- if $nats.tls.secretName }}
  - { name: nats-tls, mountPath: /etc/nats-tls, readOnly: true }
  {{- end }}
volumes:
  {{- with $creds }}
  - { name: nats-creds, secret: { secretName: {{ quote . }} } }
  {{- end }}
  {{- with $nats.tls.secretName }}
  - { name: nats-tls, secret: { secretName: {{ quote . }}, items: [{ key: ca.crt, path: ca.crt }] } }
  {{- end }}
{{- end -}}

{{/* Takes (list $ NAME). */}}
{{- define "hellapagos.inBucket" -}}
{{- (first .).Values.bucket.url | trimSuffix "/" }}/{{ last . -}}
{{- end -}}

{{- define "hellapagos.bucketEnv" -}}
- { name: HELLAPAGOS_ARCHIVE, value: {{ include "hellapagos.inBucket" (list . "archive") | quote }} }
- { name: AWS_ENDPOINT_URL, value: {{ required "bucket.endpoint is needed when bucket.url is set" .Values.bucket.endpoint | quote }} }
{{- end -}}

{{- define "hellapagos.bucketKeys" -}}
envFrom: [{ secretRef: { name: {{ required "bucket.secretName is needed when bucket.url is set" .Values.bucket.secretName | quote }} } }]
{{- end -}}
