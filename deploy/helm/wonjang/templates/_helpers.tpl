{{/* The image of a service, given a list of the root and "write" or "read". */}}
{{- define "wonjang.image" -}}
{{- $root := first . -}}
{{ get $root.Values.images (last .) }}:{{ $root.Values.images.tag | default $root.Chart.AppVersion }}
{{- end -}}

{{- define "wonjang.labels" -}}
app.kubernetes.io/name: {{ . }}
app.kubernetes.io/part-of: wonjang
{{- end -}}

{{/* What every pod has. It meets the Pod Security Standard "restricted". */}}
{{- define "wonjang.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
{{- with .Values.images.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "wonjang.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* A service's variables, given a list of the root and "write" or "read". */}}
{{- define "wonjang.settings" -}}
{{- $root := first . -}}
{{- $fixed := dict
  "write" (dict "WONJANG_KEYS_DIR" "/etc/wonjang/keys" "WONJANG_LISTEN" ":8080" "WONJANG_OPS_LISTEN" ":8082" "WONJANG_NETWORK_LISTEN" ":8083" "WONJANG_METRICS_LISTEN" ":9080")
  "read" (dict "WONJANG_TOKEN_PUBLIC_KEY" "/etc/wonjang/keys/token-public.pem" "WONJANG_LISTEN" ":8081" "WONJANG_METRICS_LISTEN" ":9081") -}}
{{- $own := get $fixed (last .) -}}
{{- if $root.Values.secrets.tls -}}
{{- $own = merge $own (dict "WONJANG_TLS_CERT" "/etc/wonjang/tls/tls.crt" "WONJANG_TLS_KEY" "/etc/wonjang/tls/tls.key") -}}
{{- end -}}
{{- $given := mergeOverwrite (dict) $root.Values.settings.both (get $root.Values.settings (last .)) -}}
{{- range $name, $value := $given -}}
{{- if hasKey $own $name }}{{ fail (printf "settings: the chart sets %s itself" $name) }}{{ end -}}
{{- /* Helm reads a number as a float, which would print as 1e+06. */ -}}
{{- $_ := set $own $name (ternary (toString (int64 $value)) (toString $value) (kindIs "float64" $value)) -}}
{{- end -}}
{{ toJson $own }}
{{- end -}}
