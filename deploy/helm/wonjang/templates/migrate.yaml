# This is no hook, since nothing has to wait for it: new write pods are not ready until it has run, and the old ones serve meanwhile.
{{- $image := include "wonjang.image" (list . "write") }}
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ $image | sha256sum | trunc 8 }} # a Job cannot be changed, so each image has its own
  labels: {{- include "wonjang.labels" "migrate" | nindent 4 }}
spec:
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels: {{- include "wonjang.labels" "migrate" | nindent 8 }}
    spec:
      {{- include "wonjang.pod" . | nindent 6 }}
      restartPolicy: OnFailure
      containers:
        - name: migrate
          image: {{ $image | quote }}
          args: [migrate]
          envFrom:
            - secretRef: {name: {{ .Values.secrets.migrate | quote }}}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          {{- include "wonjang.container" . | nindent 10 }}
