version: "2"

run:
  tests: true
  build-tags: [browser, promtool, long, schemathesis]
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - sloglint
    - testifylint
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        write-service:
          files: ["**/write-service/**"]
          deny: [{pkg: github.com/wonjang/wonjang/read-service, desc: the services never import each other}]
        read-service:
          files: ["**/read-service/**"]
          deny: [{pkg: github.com/wonjang/wonjang/write-service, desc: the services never import each other}]
        product:
          files: ["**/write-service/**", "**/read-service/**", "**/shared/*/*.go", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/deploy, desc: the sandbox is no part of either service}
            - {pkg: encoding/json, desc: it accepts duplicate members; use go-json-experiment/json}
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    gosec:
      # Starting programs and reading files that a setting names is what these tools are for.
      excludes: [G204, G304, G702, G703, G704]
    misspell:
      locale: UK
      ignore-rules: [initialize, serializable, analyze, authorization, unauthorized, color, center, canceled, fiber, sanitize]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gosec]

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wonjang/wonjang]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
