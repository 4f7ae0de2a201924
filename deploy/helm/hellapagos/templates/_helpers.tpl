{{/* Leaves room for the longest suffix, and for the hash in a StatefulSet's revision label. */}}
{{- define "hellapagos.fullname" -}}
{{- ternary .Release.Name (printf "%s-hellapagos" .Release.Name) (contains "hellapagos" .Release.Name) | trunc 45 | trimSuffix "-" -}}
{{- end -}}

{{- define "hellapagos.secretName" -}}
{{- .Values.existingSecret | default (include "hellapagos.fullname" .) -}}
{{- end -}}

{{- define "hellapagos.instance" -}}
app.kubernetes.io/name: hellapagos
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "hellapagos.labels" -}}
{{ include "hellapagos.instance" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Takes (list $ COMPONENT). */}}
{{- define "hellapagos.selector" -}}
{{ include "hellapagos.instance" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes (list $ SUFFIX). */}}
{{- define "hellapagos.metadata" -}}
name: {{ include "hellapagos.fullname" (first .) }}{{ with last . }}-{{ . }}{{ end }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "hellapagos.labels" (first .) | nindent 2 }}
{{- end -}}

{{/* What every pod shares: the restricted Pod Security Standard, and spreading. Takes (list $ COMPONENT). */}}
{{- define "hellapagos.pod" -}}
serviceAccountName: {{ include "hellapagos.fullname" (first .) }}
automountServiceAccountToken: false
# Service links are variables called HELLAPAGOS_*, which the programs would read as flags.
enableServiceLinks: false
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
topologySpreadConstraints:
  {{- $isNATS := eq (last .) "nats" }}
  {{- range $key := list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ $key }}
    maxSkew: 1
    {{- if and $isNATS (first $).Values.nats.copyPerZone (hasSuffix "zone" $key) }}
    whenUnsatisfiable: DoNotSchedule
    minDomains: 3
    {{- else }}
    whenUnsatisfiable: ScheduleAnyway
    {{- end }}
    {{- if not $isNATS }}
    # The pods that an update is about to remove must not count.
    matchLabelKeys: [pod-template-hash]
    {{- end }}
    labelSelector:
      matchLabels:
        {{- include "hellapagos.selector" $ | nindent 8 }}
  {{- end }}
{{- end -}}

{{- define "hellapagos.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end -}}

{{/* Takes (list VARIABLE SECRET KEY). */}}
{{- define "hellapagos.secretEnv" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 }} }
{{- end -}}

{{- define "hellapagos.image" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end -}}

{{/* The NATS nodes' host names, with spaces between. */}}
{{- define "hellapagos.natsHosts" -}}
{{- $name := printf "%s-nats" (include "hellapagos.fullname" .) -}}
{{- range $i := until (include "hellapagos.natsNodes" . | int) }}{{ if $i }} {{ end }}{{ $name }}-{{ $i }}.{{ $name }}.{{ $.Release.Namespace }}.svc{{ end -}}
{{- end -}}

{{- define "hellapagos.natsURLs" -}}
{{- if .Values.nats.enabled -}}
{{- range $i, $host := splitList " " (include "hellapagos.natsHosts" .) }}{{ if $i }},{{ end }}nats://{{ $host }}:4222{{ end -}}
{{- else -}}
{{- join "," .Values.nats.external.urls | required "nats.external.urls is needed when nats.enabled is false" -}}
{{- end -}}
{{- end -}}

{{/* The port that a URL names or implies. */}}
{{- define "hellapagos.port" -}}
{{- $url := urlParse (ternary . (printf "nats://%s" .) (contains "://" .)) -}}
{{- $implied := dict "http" 80 "https" 443 "ws" 80 "wss" 443 -}}
{{- regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (get $implied $url.scheme) | default 4222 -}}
{{- end -}}

{{- define "hellapagos.publicURL" -}}
{{- if .Values.site.publicURL -}}
{{- .Values.site.publicURL -}}
{{- else if .Values.httpRoute.enabled -}}
https://{{ .Values.httpRoute.host }}
{{- else if and .Values.ingress.enabled .Values.ingress.tlsSecretName -}}
https://{{ .Values.ingress.host }}
{{- end -}}
{{- end -}}

{{- define "hellapagos.siteEnv" -}}
{{- $oidc := .Values.oidc }}
{{- $variables := dict "PUBLIC_URL" (include "hellapagos.publicURL" .) "SITE_NAME" .Values.site.name "CONTACT" .Values.site.contact "CDN_URL" .Values.site.cdnURL }}
{{- if $oidc.issuer }}
{{- $_ := required "site.publicURL is needed when oidc.issuer is set" $variables.PUBLIC_URL }}
{{- $_ = set $variables "OIDC_ISSUER" $oidc.issuer }}
{{- $_ = set $variables "OIDC_NAME" $oidc.name }}
{{- $_ = set $variables "OIDC_CLIENT_ID" (required "oidc.clientID is needed when oidc.issuer is set" $oidc.clientID) }}
{{- with $oidc.secretName }}
{{ include "hellapagos.secretEnv" (list "HELLAPAGOS_OIDC_CLIENT_SECRET" . "client-secret") }}
{{- end }}
{{- end }}
{{- range $name, $value := $variables }}
{{- if $value }}
- { name: HELLAPAGOS_{{ $name }}, value: {{ $value | replace "$(" "$$(" | quote }} }
{{- end }}
{{- end }}
{{- end -}}
