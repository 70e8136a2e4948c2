{{- if not .Values.checkpoints.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: checkpoints
  labels: {{- include "wonjang.labels" "checkpoints" | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep # these copies are the evidence against tampering, and must outlive the release
spec:
  accessModes: [ReadWriteMany]
  {{- with .Values.checkpoints.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.checkpoints.size | quote }}}
{{- end }}
