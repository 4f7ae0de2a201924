{{- $bucket := .Values.bucket | default dict }}
{{- if not $bucket.restore }}
{{- range $role := list "gateway" "coordinator" "projector" }}
{{- $values := get $.Values $role }}
{{- $isGateway := eq $role "gateway" }}
{{- $isProjector := eq $role "projector" }}
{{- $account := list $ (ternary "gateway" "core" $isGateway) }}
{{- $files := include "hellapagos.natsFiles" $account | fromYaml }}
{{- /* The archive holds every game's secrets, and gateways face the internet. */}}
{{- $usesBucket := and $bucket.url (not $isGateway) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "hellapagos.metadata" (list $ $role) | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  minReadySeconds: 5
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      {{- include "hellapagos.selector" (list $ $role) | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "hellapagos.selector" (list $ $role) | nindent 8 }}
      annotations:
        {{- merge (dict) $.Values.podAnnotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090") | toYaml | nindent 8 }}
    spec:
      {{- include "hellapagos.pod" (list $ $role) | nindent 6 }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      terminationGracePeriodSeconds: 45
      containers:
        - name: {{ $role }}
          {{- include "hellapagos.image" $ | nindent 10 }}
          command: [/usr/local/bin/{{ $role }}]
          args:
            {{- include "hellapagos.natsArgs" $account | nindent 12 }}
            - --ops-listen=0.0.0.0:9090
            - --log-level={{ $.Values.logLevel }}
            {{- if $isGateway }}
            - --listen=0.0.0.0:8080
            - --max-connections={{ include "hellapagos.maxConnections" $ }}
            {{- if and (or $.Values.ingress.enabled $.Values.httpRoute.enabled) $values.trustedProxies }}
            - --trusted-proxies={{ join "," $values.trustedProxies }}
            - --trusted-hops={{ $values.trustedHops | default 1 }}
            {{- end }}
            {{- with $values.allowedOrigins }}
            - --allowed-origins={{ join "," . }}
            {{- end }}
            {{- end }}
            {{- if $isProjector }}
            - --cache-dir=/cache
            {{- with ($.Values.outbound).allow }}
            - --outbound-allow={{ join "," . }}
            {{- end }}
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- include "hellapagos.natsEnv" $account | trim | nindent 12 }}
            {{- if $isGateway }}
            {{- include "hellapagos.secretEnv" (list "HELLAPAGOS_TOKEN_KEY" (include "hellapagos.secretName" $) "token-key") | nindent 12 }}
            - { name: HELLAPAGOS_MAX_ROSTER_MB, value: {{ include "hellapagos.maxRosterMB" $ | quote }} }
            {{- include "hellapagos.siteEnv" $ | trim | nindent 12 }}
            {{- end }}
            {{- with $.Values.tracing.endpoint }}
            - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }} }
            - { name: OTEL_TRACES_SAMPLER, value: parentbased_traceidratio }
            - { name: OTEL_TRACES_SAMPLER_ARG, value: {{ quote $.Values.tracing.sampleRatio }} }
            {{- end }}
            {{- if $usesBucket }}
            {{- include "hellapagos.bucketEnv" $ | nindent 12 }}
            {{- end }}
            {{- if and $usesBucket $isProjector }}
            - { name: HELLAPAGOS_ARCHIVE_AFTER, value: {{ $bucket.archiveAfter | default "24h" | quote }} }
            - { name: HELLAPAGOS_BACKUP_TO, value: {{ include "hellapagos.inBucket" (list $ "backups") | quote }} }
            - { name: HELLAPAGOS_BACKUP_EVERY, value: {{ $bucket.backupEvery | default "1h" | quote }} }
            - { name: HELLAPAGOS_BACKUP_KEEP, value: {{ $bucket.backupKeep | default "168h" | quote }} }
            {{- end }}
            {{- range $values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          {{- if $usesBucket }}
          {{- include "hellapagos.bucketKeys" $ | nindent 10 }}
          {{- end }}
          ports:
            - { name: ops, containerPort: 9090 }
            {{- if $isGateway }}
            - { name: http, containerPort: 8080 }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: ops }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: ops }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: ops }
            periodSeconds: 2
            timeoutSeconds: 2
          {{- if $isGateway }}
          # Keep serving until the proxies have heard that this pod is going.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          resources: {{ toJson $values.resources }}
          {{- include "hellapagos.containerSecurity" $ | nindent 10 }}
          volumeMounts:
            {{- if $isProjector }}
            - { name: cache, mountPath: /cache }
            {{- end }}
            {{- range $files.mounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- if $isProjector }}
        - { name: cache, emptyDir: {} }
        {{- end }}
        {{- range $files.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
{{- end }}
