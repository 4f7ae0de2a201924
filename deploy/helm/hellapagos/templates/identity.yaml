apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "hellapagos.metadata" (list $ "") | nindent 2 }}
automountServiceAccountToken: false
{{- if not .Values.existingSecret }}
{{- /* With a cluster to ask, even an empty list comes back as an object. */}}
{{- if not (lookup "v1" "Secret" .Release.Namespace "") }}
{{- fail (print "existingSecret is needed when the chart is rendered with no cluster, as by Argo CD or helm template: "
  "each render would make new keys, and sign every player out. If the site runs already, set existingSecret=" (include "hellapagos.fullname" .)
  ", and keep that Secret from being pruned. Otherwise make one, as docs/operators/kubernetes.md shows") }}
{{- end }}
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
