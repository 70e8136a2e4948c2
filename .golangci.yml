version: "2"

run:
  tests: true
  build-tags: [browser, clients, promtool, long, schemathesis, deploy]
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
        # The write service's layers. Each imports only itself and those below it. A test may drive a layer from above.
        write-backoffice:
          files: ["**/write-service/internal/backoffice/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above backoffice}
        write-proof:
          files: ["**/write-service/internal/proof/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above proof}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above proof}
        write-worker:
          files: ["**/write-service/internal/worker/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above worker}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above worker}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above worker}
        write-interbank:
          files: ["**/write-service/internal/interbank/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above interbank}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above interbank}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above interbank}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/worker, desc: worker is above interbank}
        write-retail:
          files: ["**/write-service/internal/retail/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above retail}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above retail}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above retail}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/worker, desc: worker is above retail}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/interbank, desc: interbank is above retail}
        write-store:
          files: ["**/write-service/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/worker, desc: worker is above store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/interbank, desc: interbank is above store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/retail, desc: retail is above store}
        write-domain:
          files: ["**/write-service/internal/domain/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/worker, desc: worker is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/interbank, desc: interbank is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/retail, desc: retail is above domain}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/store, desc: store is above domain}
            - {pkg: github.com/jackc/pgx, desc: SQL belongs in store}
            - {pkg: github.com/wonjang/wonjang/shared/postgres, desc: SQL belongs in store}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/platform/configfile, desc: domain does no I/O}
            - {pkg: net/http, desc: domain does no I/O}
            - {pkg: os, desc: domain does no I/O}
        write-platform:
          files: ["**/write-service/internal/platform/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/api, desc: api is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/backoffice, desc: backoffice is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/proof, desc: proof is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/worker, desc: worker is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/interbank, desc: interbank is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/retail, desc: retail is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/store, desc: store is above platform}
            - {pkg: github.com/wonjang/wonjang/write-service/internal/domain, desc: domain is above platform}
        write-fiber:
          files: ["**/write-service/**", "!**/write-service/internal/api/**", "!$test"]
          deny: [{pkg: github.com/gofiber/fiber, desc: HTTP belongs in api}]
        write-http:
          files: ["**/write-service/internal/**", "!**/write-service/internal/api/**"]
          deny: [{pkg: github.com/wonjang/wonjang/shared/httpapi, desc: HTTP belongs in api}]
        write-staff:
          files: ["**/write-service/internal/api/opsapi/**", "**/write-service/internal/api/ledgerapi/**", "**/write-service/internal/api/route/**", "**/write-service/internal/api/console/**", "!$test"]
          deny:
            - {pkg: github.com/wonjang/wonjang/write-service/internal/store, desc: go through backoffice/staff for its role checks and audit records}
            - {pkg: github.com/wonjang/wonjang/contracts/client, desc: call the use cases in backoffice/staff}
        # The read service's layers. Each imports only itself and those below it.
        read-proof:
          files: ["**/read-service/internal/proof/**"]
          deny:
            - {pkg: github.com/wonjang/wonjang/read-service/internal/api, desc: api is above proof}
        read-worker:
          files: ["**/read-service/internal/worker/**"]
          deny:
            - {pkg: github.com/wonjang/wonjang/read-service/internal/api, desc: api is above worker}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/proof, desc: proof is above worker}
        read-retail:
          files: ["**/read-service/internal/retail/**"]
          deny:
            - {pkg: github.com/wonjang/wonjang/read-service/internal/api, desc: api is above retail}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/proof, desc: proof is above retail}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/worker, desc: worker is above retail}
        read-store:
          files: ["**/read-service/internal/store/**"]
          deny:
            - {pkg: github.com/wonjang/wonjang/read-service/internal/api, desc: api is above store}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/proof, desc: proof is above store}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/worker, desc: worker is above store}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/retail, desc: retail is above store}
        read-domain:
          files: ["**/read-service/internal/domain/**"]
          deny:
            - {pkg: github.com/wonjang/wonjang/read-service/internal/api, desc: api is above domain}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/proof, desc: proof is above domain}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/worker, desc: worker is above domain}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/retail, desc: retail is above domain}
            - {pkg: github.com/wonjang/wonjang/read-service/internal/store, desc: store is above domain}
            - {pkg: github.com/jackc/pgx, desc: SQL belongs in store}
            - {pkg: github.com/wonjang/wonjang/shared/postgres, desc: SQL belongs in store}
        read-fiber:
          files: ["**/read-service/internal/**", "!**/read-service/internal/api/**"]
          deny:
            - {pkg: github.com/gofiber/fiber, desc: HTTP belongs in api}
            - {pkg: github.com/wonjang/wonjang/shared/httpapi, desc: HTTP belongs in api}
        read-redis:
          files: ["**/read-service/internal/**", "!**/read-service/internal/store/**", "!**/read-service/internal/testrig/**", "!$test"]
          deny: [{pkg: github.com/redis/go-redis, desc: Redis commands belong in store}]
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
      ignore-rules: [initialize, serializable, analyze, authorization, unauthorized, color, center, canceled, fiber, sanitize, optimized]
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
