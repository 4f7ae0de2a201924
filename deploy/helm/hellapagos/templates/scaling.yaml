{{- range $component := list "gateway" "coordinator" "projector" "nats" }}
{{- $values := get $.Values $component }}
{{- if or (ne $component "nats") $values.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "hellapagos.metadata" (list $ $component) | nindent 2 }}
spec:
  # However many NATS nodes there are, any two may hold the same stream.
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "hellapagos.selector" (list $ $component) | nindent 6 }}
{{- end }}
{{- if and (dig "autoscaling" "enabled" false $values) (not ($.Values.bucket).restore) }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "hellapagos.metadata" (list $ $component) | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "hellapagos.fullname" $ }}-{{ $component }}
  minReplicas: {{ $values.autoscaling.minReplicas }}
  maxReplicas: {{ $values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $values.autoscaling.targetCPUPercent }} }
    {{- if $values.autoscaling.aheadOfEvents }}
    - type: Object
      object:
        describedObject: { apiVersion: v1, kind: Namespace, name: {{ quote $.Release.Namespace }} }
        metric: { name: "hellapagos:connections:expected" }
        target:
          type: AverageValue
          averageValue: {{ div (mul (include "hellapagos.maxConnections" $) ($values.autoscaling.targetConnectionsPercent | default 70)) 100 | quote }}
    {{- end }}
  behavior:
    {{- if $values.autoscaling.aheadOfEvents }}
    # The need is known, so all of its pods start at once.
    scaleUp:
      policies: [{ type: Pods, value: {{ $values.autoscaling.maxReplicas }}, periodSeconds: 15 }]
    {{- end }}
    # Each pod that goes moves its connections or partitions, and load comes back with the next round.
    # A crowd that waits through a break uses no CPU, so gateways stay for as long as Kubernetes allows.
    scaleDown:
      stabilizationWindowSeconds: {{ ternary 3600 900 (and (eq $component "gateway") (not $values.autoscaling.aheadOfEvents)) }}
      policies: [{ type: Pods, value: 1, periodSeconds: 120 }]
{{- end }}
{{- end }}
