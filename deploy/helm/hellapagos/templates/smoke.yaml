{{- $service := printf "http://%s.%s.svc:%v" (include "hellapagos.fullname" .) .Release.Namespace .Values.service.port }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "hellapagos.metadata" (list $ "smoke") | nindent 2 }}
    app.kubernetes.io/component: smoke
  annotations:
    helm.sh/hook: test
spec:
  {{- include "hellapagos.pod" (list $ "smoke") | nindent 2 }}
  nodeSelector: {{ toJson .Values.nodeSelector }}
  tolerations: {{ toJson .Values.tolerations }}
  restartPolicy: Never
  containers:
    - name: smoke
      {{- include "hellapagos.image" . | nindent 6 }}
      command: [/usr/local/bin/hellapagos]
      args: [smoke, {{ coalesce (.Values.smoke).url (include "hellapagos.publicURL" .) $service | quote }}]
      resources:
        requests: { cpu: 50m, memory: 64Mi }
        limits: { memory: 128Mi }
      {{- include "hellapagos.containerSecurity" . | nindent 6 }}
