apiVersion: v1
kind: Service
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  {{- if ne .Values.service.type "ClusterIP" }}
  # Keeps the callers' addresses, which rate limits go by.
  externalTrafficPolicy: Local
  {{- end }}
  selector:
    {{- include "hellapagos.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
      {{- with .Values.httpRoute }}
      {{- if and .enabled .appProtocol (not .gke) }}
      appProtocol: {{ quote .appProtocol }}
      {{- end }}
      {{- end }}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
  {{- $bodySize := dict "nginx.ingress.kubernetes.io/proxy-body-size" (printf "%sm" (include "hellapagos.maxRosterMB" $)) }}
  annotations: {{ merge (dict) (.annotations | default dict) $bodySize | toJson }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ quote .tlsSecretName }}
  {{- end }}
  rules:
    - host: {{ required "ingress.host is needed when ingress.enabled is true" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "hellapagos.fullname" $ }}
                port: { name: http }
{{- end }}
{{- end }}
