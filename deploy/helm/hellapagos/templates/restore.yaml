{{- with (.Values.bucket).restore }}
{{- $_ := required "bucket.url is needed when bucket.restore is set" $.Values.bucket.url }}
{{- $account := list $ "core" }}
{{- $files := include "hellapagos.natsFiles" $account | fromYaml }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "hellapagos.metadata" (list $ "restore") | nindent 2 }}
spec:
  # The first tries fail while NATS starts. One that is cut short can be run again.
  backoffLimit: 6
  template:
    metadata:
      labels:
        {{- include "hellapagos.selector" (list $ "restore") | nindent 8 }}
    spec:
      {{- include "hellapagos.pod" (list $ "restore") | nindent 6 }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      restartPolicy: Never
      containers:
        - name: restore
          {{- include "hellapagos.image" $ | nindent 10 }}
          command: [/usr/local/bin/hellapagos]
          args:
            - restore
            - {{ include "hellapagos.inBucket" (list $ (printf "backups/%s" .)) | quote }}
            {{- include "hellapagos.natsArgs" $account | nindent 12 }}
          env:
            {{- include "hellapagos.natsEnv" $account | trim | nindent 12 }}
            {{- include "hellapagos.bucketEnv" $ | nindent 12 }}
          {{- include "hellapagos.bucketKeys" $ | nindent 10 }}
          resources: {{ toJson $.Values.projector.resources }}
          {{- include "hellapagos.containerSecurity" $ | nindent 10 }}
          volumeMounts: {{ toJson ($files.mounts | default list) }}
      volumes: {{ toJson ($files.volumes | default list) }}
{{- end }}
