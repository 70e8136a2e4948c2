{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $ingress := list }}
{{- /* A rule with no peers would let everyone in, so a port that has none gets no rule. */}}
{{- range $port, $peers := dict "customers" .customers "operators" .operators "network" .gateways "metrics" .metrics }}
{{- if $peers }}{{ $ingress = append $ingress (dict "from" $peers "ports" (list (dict "port" $port))) }}{{ end }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wonjang
  labels: {{- include "wonjang.labels" "wonjang" | nindent 4 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: wonjang}
  policyTypes: [Ingress, Egress]
  ingress: {{ toJson $ingress }}
  egress: {{ concat .egress .extraEgress | default list | toJson }}
{{- end }}
{{- end }}
