{{- range $role := list "gateway" "coordinator" "projector" }}
{{- $values := get $.Values $role }}
{{- $nats := $.Values.nats }}
{{- $secret := include "hellapagos.secretName" $ }}
{{- $isGateway := eq $role "gateway" }}
{{- $isProjector := eq $role "projector" }}
{{- $account := ternary "gateway" "core" $isGateway }}
{{- $externalSecret := ternary "" (get $nats.external (printf "%sSecret" $account)) $nats.enabled }}
{{- $credsFile := and $externalSecret $nats.external.credsFile }}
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
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [/usr/local/bin/{{ $role }}]
          args:
            - --nats={{ include "hellapagos.natsURLs" $ }}
            - --replicas={{ ternary 3 $nats.external.replicas $nats.enabled }}
            - --ops-listen=0.0.0.0:9090
            - --log-level={{ $.Values.logLevel }}
            {{- if $nats.enabled }}
            - --nats-user={{ $account }}
            {{- end }}
            {{- if $credsFile }}
            - --nats-creds=/etc/nats-creds/nats.creds
            {{- end }}
            {{- if $nats.tls.secretName }}
            - --nats-ca=/etc/nats-tls/ca.crt
            {{- end }}
            {{- if $isGateway }}
            - --listen=0.0.0.0:8080
            - --max-connections={{ $values.maxConnections | default 15000 | int }}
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
            {{- end }}
            {{- range $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- if $nats.enabled }}
            {{- include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_PASSWORD" $secret (printf "%s-password" $account)) | nindent 12 }}
            {{- else if and $externalSecret (not $credsFile) }}
            {{- include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_USER" $externalSecret "user") | nindent 12 }}
            {{- include "hellapagos.secretEnv" (list "HELLAPAGOS_NATS_PASSWORD" $externalSecret "password") | nindent 12 }}
            {{- end }}
            {{- if $isGateway }}
            {{- include "hellapagos.secretEnv" (list "HELLAPAGOS_TOKEN_KEY" $secret "token-key") | nindent 12 }}
            {{- include "hellapagos.siteEnv" $ | trim | nindent 12 }}
            {{- end }}
            {{- with $.Values.tracing.endpoint }}
            - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }} }
            - { name: OTEL_TRACES_SAMPLER, value: parentbased_traceidratio }
            - { name: OTEL_TRACES_SAMPLER_ARG, value: {{ quote $.Values.tracing.sampleRatio }} }
            {{- end }}
            {{- $backup := and $isProjector ($.Values.backup).to $.Values.backup }}
            {{- with $backup }}
            - { name: HELLAPAGOS_BACKUP_TO, value: {{ quote .to }} }
            - { name: HELLAPAGOS_BACKUP_EVERY, value: {{ .every | default "1h" | quote }} }
            - { name: HELLAPAGOS_BACKUP_KEEP, value: {{ .keep | default "168h" | quote }} }
            - { name: AWS_ENDPOINT_URL, value: {{ required "backup.to needs backup.endpoint" .endpoint | quote }} }
            {{- end }}
            {{- range $values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          {{- with $backup }}
          envFrom: [{ secretRef: { name: {{ required "backup.to needs backup.secretName" .secretName | quote }} } }]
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
          {{- if or $isProjector $credsFile $nats.tls.secretName }}
          volumeMounts:
            {{- if $isProjector }}
            - { name: cache, mountPath: /cache }
            {{- end }}
            {{- if $credsFile }}
            - { name: nats-creds, mountPath: /etc/nats-creds, readOnly: true }
            {{- end }}
            {{- if $nats.tls.secretName }}
            - { name: nats-tls, mountPath: /etc/nats-tls, readOnly: true }
            {{- end }}
      volumes:
        {{- if $isProjector }}
        - { name: cache, emptyDir: {} }
        {{- end }}
        {{- if $credsFile }}
        - name: nats-creds
          secret: { secretName: {{ quote $externalSecret }} }
        {{- end }}
        {{- with $nats.tls.secretName }}
        - name: nats-tls
          secret:
            secretName: {{ quote . }}
            items: [{ key: ca.crt, path: ca.crt }]
        {{- end }}
          {{- end }}
{{- end }}
