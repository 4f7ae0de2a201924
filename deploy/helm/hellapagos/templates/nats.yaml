{{- if .Values.nats.enabled }}
{{- $nats := .Values.nats }}
{{- $name := printf "%s-nats" (include "hellapagos.fullname" .) }}
{{- $nodes := include "hellapagos.natsNodes" . | int }}
{{- $running := dig "spec" "replicas" 0 (lookup "apps/v1" "StatefulSet" .Release.Namespace $name) | int }}
{{- if lt $nodes $running }}
{{- fail (printf "nats.nodes is %d, but %d are running, and those that would go hold copies of streams. To shrink, restore a backup into a new installation" $nodes $running) }}
{{- end }}
{{- if and $nats.copyPerZone (mod $nodes 3) }}
{{- fail (printf "nats.copyPerZone needs as many nodes in each of three zones, and nats.nodes is %d" $nodes) }}
{{- end }}
{{- if and $nats.copyPerZone (semverCompare "<1.35.0-0" .Capabilities.KubeVersion.Version) }}
{{- fail (printf "nats.copyPerZone needs Kubernetes 1.35 or later, which tells a pod its zone, and this is %s" .Capabilities.KubeVersion.Version) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "hellapagos.metadata" (list $ "nats") | nindent 2 }}
data:
  nats.conf: |
    {{- include "hellapagos.natsConfig" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "hellapagos.metadata" (list $ "nats") | nindent 2 }}
spec:
  clusterIP: None
  # A node is ready only once it has found the others.
  publishNotReadyAddresses: true
  selector:
    {{- include "hellapagos.selector" (list $ "nats") | nindent 4 }}
  ports:
    - { name: client, port: 4222, appProtocol: tcp }
    - { name: cluster, port: 6222, appProtocol: tcp }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "hellapagos.metadata" (list $ "nats") | nindent 2 }}
spec:
  replicas: {{ $nodes }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels:
      {{- include "hellapagos.selector" (list $ "nats") | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "hellapagos.selector" (list $ "nats") | nindent 8 }}
      annotations:
        checksum/config: {{ include "hellapagos.natsConfig" . | sha256sum }}
    spec:
      {{- include "hellapagos.pod" (list $ "nats") | nindent 6 }}
      nodeSelector: {{ toJson $nats.nodeSelector }}
      tolerations: {{ toJson $nats.tolerations }}
      terminationGracePeriodSeconds: 60
      {{- if $nats.tls.secretName }}
      # The reloader signals the server.
      shareProcessNamespace: true
      {{- end }}
      # NATS would cut a damaged file short in silence, and never fetch what was in it.
      initContainers:
        - name: heal
          image: "{{ .Values.image.repository }}:{{ $nats.healTag | default .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [hellapagos]
          args: [heal-node, /var/lib/nats]
          resources: {{ toJson $nats.resources }}
          {{- include "hellapagos.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - { name: data, mountPath: /var/lib/nats }
      containers:
        - name: nats
          image: {{ quote $nats.image }}
          command: [nats-server]
          args: [--config, /etc/nats/nats.conf]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            # NATS parses a variable as configuration, where 12e3 is a number: hence the quotes.
            - { name: SERVER_NAME, value: '"$(POD_NAME)"' }
            - { name: NODE_TAG, value: '"node:$(POD_NAME)"' }
            {{- if $nats.copyPerZone }}
            - name: ZONE
              valueFrom:
                fieldRef: { fieldPath: "metadata.labels['topology.kubernetes.io/zone']" }
            - { name: ZONE_TAG, value: '"zone:$(ZONE)"' }
            {{- end }}
            {{- range $user := list "core" "gateway" "route" "system" }}
            {{- include "hellapagos.secretEnv" (list (printf "%s_SECRET" (upper $user)) (include "hellapagos.secretName" $) (printf "%s-password" $user)) | nindent 12 }}
            - { name: {{ upper $user }}_PASSWORD, value: '"$({{ upper $user }}_SECRET)"' }
            {{- end }}
            - name: ROUTES
              value: '[{{ range splitList " " (include "hellapagos.natsHosts" .) }}"nats://route:$(ROUTE_SECRET)@{{ . }}:6222",{{ end }}]'
          ports:
            - { name: client, containerPort: 4222 }
            - { name: cluster, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          # Passes once every stream here has caught up, which a rolling update waits for.
          startupProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 360
          livenessProbe:
            httpGet: { path: "/healthz?js-enabled-only=true", port: monitor }
            periodSeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: "/healthz?js-server-only=true", port: monitor }
            timeoutSeconds: 5
          # Lame duck mode hands the streams' leadership on, so that nobody waits for an election.
          lifecycle:
            preStop:
              exec:
                command: [nats-server, --signal, ldm=/var/run/nats/nats.pid]
          resources: {{ toJson $nats.resources }}
          {{- include "hellapagos.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - { name: config, mountPath: /etc/nats, readOnly: true }
            - { name: run, mountPath: /var/run/nats }
            - { name: data, mountPath: /var/lib/nats }
            {{- if $nats.tls.secretName }}
            - { name: tls, mountPath: /etc/nats-tls, readOnly: true }
        # NATS reads a renewed certificate only when it is told to reload.
        - name: reloader
          image: {{ quote $nats.image }}
          command: [sh, -c]
          args:
            - |
              trap 'exit 0' TERM
              loaded=
              while :; do
                sleep {{ $nats.tls.checkSeconds | default 60 }} & wait
                present=`cat /etc/nats-tls/* | cksum`
                if [ "$present" != "$loaded" ] && nats-server --signal reload=/var/run/nats/nats.pid; then
                  loaded=$present
                fi
              done
          resources:
            requests: { cpu: 10m, memory: 16Mi }
            limits: { memory: 64Mi }
          {{- include "hellapagos.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - { name: run, mountPath: /var/run/nats }
            - { name: tls, mountPath: /etc/nats-tls, readOnly: true }
            {{- end }}
      volumes:
        - name: config
          configMap: { name: {{ $name }} }
        - name: run
          emptyDir: {}
        {{- with $nats.tls.secretName }}
        - name: tls
          secret: { secretName: {{ quote . }} }
        {{- end }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $nats.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $nats.storage.sizeGi }}Gi }
{{- end }}
