{{- define "hellapagos.allowDNS" -}}
- ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
{{- end }}

{{- define "hellapagos.allowPublicHTTPS" -}}
- ports: [{ port: 443 }]
  to:
    - ipBlock:
        cidr: 0.0.0.0/0
        except: [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.0.0.0/24, 192.168.0.0/16, 198.18.0.0/15, 224.0.0.0/3]
    - ipBlock: { cidr: "2000::/3" }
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
    {{- if $policy.publicFrom }}
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              {{- include "hellapagos.selector" (list $ "smoke") | nindent 14 }}
    {{- end }}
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
    {{- if and (ne $role "gateway") ($.Values.bucket).url }}
    - ports: [{ port: {{ include "hellapagos.port" $.Values.bucket.endpoint }} }]
    {{- end }}
    {{- if eq $role "projector" }}
    {{- if dig "publicHTTPS" true $policy }}
    {{- include "hellapagos.allowPublicHTTPS" $ | nindent 4 }}
    {{- end }}
    {{- range ($.Values.outbound).allow }}
    - to: [{ ipBlock: { cidr: {{ quote . }} } }]
    {{- end }}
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
