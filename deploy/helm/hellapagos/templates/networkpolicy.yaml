{{- define "hellapagos.allowDNS" -}}
- ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
{{- end }}

{{- define "hellapagos.natsPods" -}}
- podSelector:
    matchLabels:
      {{- include "hellapagos.selector" (list . "nats") | nindent 6 }}
{{- end }}

{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- range $role := list "gateway" "coordinator" "projector" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hellapagos.metadata" (list $ $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hellapagos.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- with $policy.monitoringFrom }}
    - ports: [{ port: 9090 }]
      from: {{ toJson . }}
    {{- end }}
    {{- if eq $role "gateway" }}
    - ports: [{ port: 8080 }]
      from: {{ toJson $policy.publicFrom }}
    {{- end }}
  egress:
    {{- include "hellapagos.allowDNS" $ | nindent 4 }}
    {{- if $.Values.nats.enabled }}
    - ports: [{ port: 4222 }]
      to:
        {{- include "hellapagos.natsPods" $ | nindent 8 }}
    {{- else }}
    {{- range $.Values.nats.external.urls }}
    - ports: [{ port: {{ include "hellapagos.port" . }} }]
    {{- end }}
    {{- end }}
    {{- with $.Values.tracing.endpoint }}
    - ports: [{ port: {{ include "hellapagos.port" . }} }]
    {{- end }}
    {{- if and (eq $role "gateway") $.Values.oidc.issuer }}
    - ports: [{ port: {{ include "hellapagos.port" $.Values.oidc.issuer }} }]
    {{- end }}
    {{- if and (eq $role "projector") ($.Values.backup).to }}
    - ports: [{ port: {{ include "hellapagos.port" $.Values.backup.endpoint }} }]
    {{- end }}
    {{- range $policy.extraEgress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- if .Values.nats.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hellapagos.metadata" (list $ "nats") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hellapagos.selector" (list $ "nats") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 4222 }]
      from:
        - podSelector:
            matchLabels:
              {{- include "hellapagos.instance" . | nindent 14 }}
    - ports: [{ port: 6222 }]
      from:
        {{- include "hellapagos.natsPods" . | nindent 8 }}
    {{- with $policy.monitoringFrom }}
    - ports: [{ port: 8222 }]
      from: {{ toJson . }}
    {{- end }}
  egress:
    {{- include "hellapagos.allowDNS" . | nindent 4 }}
    - ports: [{ port: 6222 }]
      to:
        {{- include "hellapagos.natsPods" . | nindent 8 }}
{{- end }}
{{- end }}
