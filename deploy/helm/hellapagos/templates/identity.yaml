apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
automountServiceAccountToken: false
{{- if not .Values.existingSecret }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace (include "hellapagos.fullname" .)).data | default dict }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
  annotations:
    # The volumes outlive an uninstall, and without the key nobody could sign in to what they hold.
    helm.sh/resource-policy: keep
data:
  {{- range list "token-key" "core-password" "gateway-password" "route-password" "system-password" }}
  {{ . }}: {{ get $stored . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
{{- end }}
