{{/* A quantity such as 1.5Gi or 800M, in bytes. */}}
{{- define "hellapagos.bytes" -}}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 -}}
{{- $unit := regexFind "[a-zA-Z]*$" (toString .) -}}
{{- if not (hasKey $units $unit) }}{{ fail (printf "%v is no amount of memory, such as 1Gi" .) }}{{ end -}}
{{- mulf (trimSuffix $unit (toString .)) (get $units $unit) | int64 -}}
{{- end -}}

{{/* The connections that fit a gateway's memory limit, in whole thousands. Each takes 40 KB, and is given 50 KiB.
256 MiB is kept for the program and for roster uploads. With no limit, it is the program's own default. */}}
{{- define "hellapagos.maxConnections" -}}
{{- with dig "resources" "limits" "memory" "" .Values.gateway -}}
{{- $room := sub (include "hellapagos.bytes" . | int64) 268435456 -}}
{{- div $room 51200000 | max 1 | mul 1000 -}}
{{- else -}}
50000
{{- end -}}
{{- end -}}

{{- define "hellapagos.maxRosterMB" -}}
{{- .Values.gateway.maxRosterMB | default 64 -}}
{{- end -}}
