{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "hellapagos.metadata" (list $ "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  hellapagos.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- if .Values.monitoring.prometheusOperator }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  # Makes the job "hellapagos".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "hellapagos.instance" . | nindent 6 }}
  podMetricsEndpoints:
    - { port: ops, interval: 15s }
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- /* Each installation's rules see only its own namespace, and their alerts say which that is. */}}
  {{- $rules := .Files.Get "files/alerts.yml" | replace `job="hellapagos"` (printf `job="hellapagos",namespace=%q` .Release.Namespace) }}
  {{- $rules | replace "labels: { " (printf "labels: { namespace: %q, " .Release.Namespace) | nindent 2 }}
{{- end }}
