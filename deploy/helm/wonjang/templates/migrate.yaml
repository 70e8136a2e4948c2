{{- define "wonjang.migratePod" -}}
metadata:
  labels: {{ include "wonjang.podLabels" (list . "migrate") }}
  annotations: {{ toJson .Values.podAnnotations }}
spec:
  {{- include "wonjang.pod" . | nindent 2 }}
  restartPolicy: OnFailure
  containers:
    - name: migrate
      image: {{ include "wonjang.image" (list . "write") | quote }}
      args: [migrate]
      {{- /* It reaches PostgreSQL as the write service does, so it needs the same files, and variables such as SSL_CERT_FILE. */}}
      env:
        {{- range $name, $value := include "wonjang.settings" (list . "write") | fromJson }}
        {{- if not (hasPrefix "WONJANG_" $name) }}
        - {name: {{ $name | quote }}, value: {{ $value | replace "$" "$$" | quote }}}
        {{- end }}
        {{- end }}
      envFrom:
        - secretRef: {name: {{ .Values.secrets.migrate | quote }}}
      resources:
        requests: {cpu: 50m, memory: 64Mi}
        limits: {memory: 256Mi}
      {{- include "wonjang.container" . | nindent 6 }}
  {{- with .Values.secrets.writeFiles }}
      volumeMounts:
        - {name: files, mountPath: /etc/wonjang/files, readOnly: true}
  volumes:
    - {name: files, secret: {secretName: {{ quote . }}, defaultMode: 0440}}
  {{- end }}
{{- end -}}

# This is no hook, since nothing has to wait for it: new write pods are not ready until it has run, and the old ones serve meanwhile.
{{- $pod := include "wonjang.migratePod" . }}
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ $pod | sha256sum | trunc 8 }} # a Job's pod cannot be changed, so each has a Job of its own
  labels: {{- include "wonjang.labels" "migrate" | nindent 4 }}
spec:
  ttlSecondsAfterFinished: 60
  template: {{- $pod | nindent 4 }}
