{{- with .Values.httpRoute }}
{{- if .enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
spec:
  {{- if not .parentRefs }}{{ fail "httpRoute.parentRefs is needed when httpRoute.enabled is true" }}{{ end }}
  parentRefs: {{ toJson .parentRefs }}
  hostnames: [{{ required "httpRoute.host is needed when httpRoute.enabled is true" .host | quote }}]
  rules:
    - matches:
        - path: { type: PathPrefix, value: / }
      {{- if not .gke }}
      # Streams stay open for hours, and 0s means no limit. The gateways bound every other request themselves.
      timeouts: { request: 0s, backendRequest: 0s }
      {{- end }}
      backendRefs:
        - name: {{ include "hellapagos.fullname" $ }}
          port: {{ $.Values.service.port }}
{{- if .gke }}
---
apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
spec:
  # Google's load balancer would otherwise cut each stream after 30 s.
  default: { timeoutSec: 86400 }
  targetRef: { group: "", kind: Service, name: {{ include "hellapagos.fullname" $ }} }
{{- end }}
{{- end }}
{{- end }}
