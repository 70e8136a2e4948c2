{{- range $service := list "write" "read" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $service }}-service
  labels: {{- include "wonjang.labels" (print $service "-service") | nindent 4 }}
data: {{ include "wonjang.settings" (list $ $service) }}
{{- end }}
