{{/* The image of a service, given a list of the root and "write" or "read". */}}
{{- define "wonjang.image" -}}
{{- $root := first . -}}
{{ get $root.Values.images (last .) }}:{{ $root.Values.images.tag | default $root.Chart.AppVersion }}
{{- end -}}

{{- define "wonjang.labels" -}}
app.kubernetes.io/name: {{ . }}
app.kubernetes.io/part-of: wonjang
{{- end -}}

{{/* A pod's labels, given a list of the root and its name. The chart's own win, since its selectors need them. */}}
{{- define "wonjang.podLabels" -}}
{{ merge (include "wonjang.labels" (last .) | fromYaml) (first .).Values.podLabels | toJson }}
{{- end -}}

{{/* What every pod has. It meets the Pod Security Standard "restricted". */}}
{{- define "wonjang.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ . | quote }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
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
{{- if has $name (list "WONJANG_TLS_CERT" "WONJANG_TLS_KEY") }}{{ fail (printf "settings: in place of %s, set secrets.tls, which the probes follow too" $name) }}{{ end -}}
{{- if or (hasKey $own $name) (has $name (list "WONJANG_ROLES" "WONJANG_CHECKPOINTS_DIR")) }}{{ fail (printf "settings: the chart sets %s itself" $name) }}{{ end -}}
{{- if or (regexMatch "PASSWORD$|SECRET(_ACCESS_KEY)?$" $name) (regexMatch "://[^/@]*:[^/@]+@|password=" $value) -}}
{{ fail (printf "settings: %s has a password, so put it in the service's Secret" $name) }}
{{- end -}}
{{- $_ := set $own $name $value -}}
{{- end -}}
{{ toJson $own }}
{{- end -}}
