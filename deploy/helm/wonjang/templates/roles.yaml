{{- $ports := dict "write-api" (dict "customers" 8080 "network" 8083) "write-ops" (dict "operators" 8082) "read-api" (dict "customers" 8081) }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.secrets.tls) }}
{{- range $name, $role := .Values.roles }}
{{- $service := splitList "-" $name | first }}
{{- $files := get $.Values.secrets (print $service "Files") }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "wonjang.labels" $name | nindent 4 }}
spec:
  replicas: {{ $role.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: {{ $name }}}
  template:
    metadata:
      labels: {{ include "wonjang.podLabels" (list $ $name) }}
      {{- /* A service reads its settings once, so a change to them has to restart it. */}}
      annotations: {{ merge (dict "wonjang/settings" (include "wonjang.settings" (list $ $service) | sha256sum)) $.Values.podAnnotations | toJson }}
    spec:
      {{- include "wonjang.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: 30 # a service takes at most 20
      topologySpreadConstraints:
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - maxSkew: 1
          topologyKey: {{ . }}
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: {{ $name }}}}
        {{- end }}
      containers:
        - name: service
          image: {{ include "wonjang.image" (list $ $service) | quote }}
          args:
            - serve
            - --roles={{ splitList "-" $name | last }}
            {{- if eq $name "write-worker" }}
            - --checkpoints-dir=/var/lib/wonjang/checkpoints
            {{- end }}
          envFrom:
            - configMapRef: {name: {{ $service }}-service}
            - secretRef: {name: {{ get $.Values.secrets $service | quote }}}
          ports:
            - {name: metrics, containerPort: {{ ternary 9080 9081 (eq $service "write") }}}
            {{- range $port, $number := get $ports $name | default dict }}
            - {name: {{ $port }}, containerPort: {{ $number }}}
            {{- end }}
          # Only readiness asks the ledger, so that its outage restarts nothing.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 3
          resources: {{ $role.resources | default $.Values.resources | toJson }}
          {{- include "wonjang.container" $ | nindent 10 }}
          volumeMounts:
            - {name: keys, mountPath: /etc/wonjang/keys, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- if $files }}
            - {name: files, mountPath: /etc/wonjang/files, readOnly: true}
            {{- end }}
            {{- if $.Values.secrets.tls }}
            - {name: tls, mountPath: /etc/wonjang/tls, readOnly: true}
            {{- end }}
            {{- if eq $name "write-worker" }}
            - {name: checkpoints, mountPath: /var/lib/wonjang/checkpoints}
            {{- end }}
      volumes:
        - {name: scratch, emptyDir: {}}
        - name: keys
          secret:
            secretName: {{ $.Values.secrets.keys | quote }}
            defaultMode: 0440
            {{- if eq $service "read" }}
            items: [{key: token-public.pem, path: token-public.pem}] # and no secret one
            {{- end }}
        {{- with $files }}
        - {name: files, secret: {secretName: {{ quote . }}, defaultMode: 0440}}
        {{- end }}
        {{- with $.Values.secrets.tls }}
        - {name: tls, secret: {secretName: {{ quote . }}, defaultMode: 0440}}
        {{- end }}
        {{- if eq $name "write-worker" }}
        - {name: checkpoints, persistentVolumeClaim: {claimName: {{ $.Values.checkpoints.existingClaim | default "checkpoints" | quote }}}}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "wonjang.labels" $name | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: {{ $name }}}
{{- end }}
