#!/usr/bin/env bash
# Runs `go mod tidy` on every module. That ignores go.work, and `go install` refuses a module
# that has replace lines, so each has them only meanwhile.
set -euo pipefail
cd "$(dirname "$0")/../.."

modules=(*/go.mod)
modules=("${modules[@]%/go.mod}")
for module in "${modules[@]}"; do
  replace=() drop=()
  for other in "${modules[@]}"; do
    if [ "$other" != "$module" ]; then
      replace+=("-replace=github.com/wonjang/wonjang/$other=../$other")
      drop+=("-dropreplace=github.com/wonjang/wonjang/$other")
    fi
  done
  (
    cd "$module"
    trap 'go mod edit "${drop[@]}"' EXIT
    go mod edit "${replace[@]}"
    go mod tidy
  )
done
