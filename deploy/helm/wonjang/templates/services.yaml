{{- range list
  (dict "name" "write-api" "role" "write-api" "port" 8080 "target" "customers")
  (dict "name" "read-api" "role" "read-api" "port" 8081 "target" "customers")
  (dict "name" "write-ops" "role" "write-ops" "port" 8082 "target" "operators")
  (dict "name" "write-network" "role" "write-api" "port" 8083 "target" "network") }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  labels: {{- include "wonjang.labels" .name | nindent 4 }}
spec:
  selector: {app.kubernetes.io/name: {{ .role }}}
  ports: [{name: http, port: {{ .port }}, targetPort: {{ .target }}}]
{{- end }}
