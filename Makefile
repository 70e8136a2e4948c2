# KAFKA=apache, on any target, uses Apache Kafka in place of the embedded broker.
export KAFKA ?= kfake

# Everything is compiled with the settings of the shipped programs, or else with the race detector.
# Each further combination of settings would compile every library once more.
export CGO_ENABLED := 0
export GOFLAGS     := -trimpath $(shell go env GOFLAGS)
# The race detector needs cgo, and what its tests build does not. By default it also sleeps
# for a second as each package ends. `make lint` runs go vet.
RACE_TEST := CGO_ENABLED=1 go test -race -exec 'env CGO_ENABLED=0 GORACE=atexit_sleep_ms=0' -vet=off -count=1

PROGRAMS := ./write-service/cmd/... ./read-service/cmd/... ./deploy/cmd/...
MODULES  := $(patsubst %/go.mod,%,$(wildcard */go.mod))
LINTER   := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

SQLC_VERSION := v1.31.1
SQLC         := .tools/sqlc-$(SQLC_VERSION)/sqlc

TYPESCRIPT   := contracts/typescript
NODE_MODULES := $(TYPESCRIPT)/node_modules/.package-lock.json
# Maven's runs are too short for the JVM's optimising compiler to pay.
export MAVEN_OPTS ?= -XX:TieredStopAtLevel=1 -XX:+UseSerialGC

PROGRAM_NAMES := write-service read-service wonjang-sandbox
PREFIX        ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
INSTALL_DIR    = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))/bin
VERSION       ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS     ?= linux/amd64 linux/arm64
DIST          := .build/dist
SHIPPED       := README.md docs contracts/openapi/*.yaml contracts/signature-vector.json deploy/helm deploy/monitoring/*.yaml deploy/monitoring/*.json
IMAGE_FILES   := .build/image/out
IMAGES        := .build/images
BUILDAH       ?= buildah
CA_BUNDLE     ?= /etc/ssl/certs/ca-certificates.crt
BUILD_STATIC   = go build -buildvcs=false -ldflags '-s -w -X github.com/wonjang/wonjang/shared/service.version=$(VERSION)'

# The tests that depend on what the broker does.
KAFKA_TESTS := ./loadtest/pubsub/... ./loadtest/faults/...

# Only packages with long tests, since each package's test program takes a while to link.
LONG_TESTS = $(sort $(dir $(shell grep -rlx --include='*_test.go' '//go:build long' $(addprefix ./,$(MODULES)))))

# The packages that have tests which `make test` leaves out.
SLOW_TESTS = $(sort $(dir $(shell grep -LE '^//go:build (long|browser|clients|promtool|schemathesis|deploy)' $$(grep -rlE --include='*_test.go' 'testbed\.(NewBank|Slow)' $(addprefix ./,$(MODULES))))))

.PHONY: run cluster cluster-drill images image-files tag test-deploy dist install uninstall test test-slow test-long test-upgrade drill test-kafka test-browser test-clients test-alerts test-contract fuzz bench bench-growth bench-statement bench-import load chaos chaos-planted build lint generate schema queries clients check-generated tidy clean

run: build ## Start the whole bank on this machine
	@exec .build/bin/wonjang-sandbox

cluster: build ## Start two sites and a witness in network namespaces, under Patroni and Sentinel; needs root
	@exec .build/bin/wonjang-sandbox cluster

# Three packages at once, because many of their tests wait for time limits to pass.
test: ## Run the tests against real servers, but for the slow ones
	$(RACE_TEST) -timeout 20m -p 3 -short work

test-slow: ## Run the tests that start a bank of their own, to kill and pause its parts
	ONLY_SLOW=1 $(RACE_TEST) -timeout 20m -p 3 $(SLOW_TESTS)

test-long: ## Run the tests that need the machine to themselves: fail-over, restarts, clusters
	$(RACE_TEST) -timeout 30m -p 1 -tags long -run '^TestLong' $(LONG_TESTS)

test-upgrade: ## Upgrade the last release's ledger of five million transfers, or of TRANSFERS, while it serves; about 10 GB of disk
	go test -count=1 -timeout 60m -tags long -v -run '^TestALargeLedger' ./loadtest/recovery

drill: ## Fail PostgreSQL over under load, then restore it from a backup, and print the times
	go test -count=1 -timeout 20m -tags long -v -run '^TestLongDrill' ./loadtest/recovery

test-kafka: ## Run only the tests that depend on the broker
	$(RACE_TEST) -timeout 20m -p 1 $(KAFKA_TESTS)

BROWSER_TESTS ?= InABrowser

test-browser: ## Use the console and the sandbox's pages in headless Chromium; pictures of them go to .build/screenshots
	go test -vet=off -count=1 -timeout 20m -p 1 -tags browser -run '$(BROWSER_TESTS)' ./loadtest/console ./loadtest/demo

test-clients: $(NODE_MODULES) ## Lint the TypeScript and Kotlin clients, install all three elsewhere, and run one set of scenarios with each
	npm --prefix $(TYPESCRIPT) run lint
	mvn --batch-mode --quiet -Dmaven.repo.local=$(abspath .tools/maven) -f contracts/kotlin ktlint:check
	go test -vet=off -count=1 -timeout 20m -parallel 3 -tags clients ./loadtest/clients

test-alerts: ## Run the alert rules' cases, and parse the dashboard's queries, with promtool
	go test -count=1 -tags promtool ./deploy/monitoring

test-deploy: ## Run the images, apply the chart to a kube-apiserver, install from a tag, and set up and upgrade a managed PostgreSQL; needs root
	go test -vet=off -count=1 -timeout 30m -tags long,deploy -run '^TestShipped' ./deploy

test-contract: ## Have Schemathesis attack each API of a sandbox by its OpenAPI document; needs python3
	go test -count=1 -timeout 60m -tags schemathesis -v ./loadtest/contract

fuzz: ## Fuzz the readers of the network's messages and statements, for a minute each
	go test -run '^$$' -fuzz . -fuzztime 1m ./write-service/internal/interbank/iso20022
	go test -run '^$$' -fuzz . -fuzztime 1m ./deploy/internal/simulator
	go test -run '^$$' -fuzz FuzzText -fuzztime 1m -fuzzminimizetime 10x ./write-service/internal/interbank/statement
	go test -run '^$$' -fuzz FuzzSheet -fuzztime 1m -fuzzminimizetime 10x ./write-service/internal/interbank/statement

bench: build ## Measure speed against its targets; BENCH_FLAGS=--help lists the settings
	go build -o .build/bin/ ./loadtest/cmd/bench
	@exec .build/bin/bench $(BENCH_FLAGS)

bench-growth: ## Grow a ledger beyond the memory of PostgreSQL, and watch speed and memory; 40 minutes, and about 30 GB of disk
	$(MAKE) bench BENCH_FLAGS='--measure growth,memory --chart .build/bench-growth.svg $(BENCH_FLAGS)'

bench-statement: build ## Measure the time and memory that a statement of a million lines takes
	go build -o .build/bin/ ./loadtest/cmd/bench-statement
	@exec .build/bin/bench-statement $(BENCH_FLAGS)

bench-import: build ## Import a million accounts, and compare that with the API's calls; BENCH_FLAGS=--help lists the settings
	go build -o .build/bin/ ./loadtest/cmd/bench-import
	@exec .build/bin/bench-import $(BENCH_FLAGS)

load: build ## Run a k6 profile, as in PROFILE=both_peaks SCALE=0.1; LOAD_FLAGS=--help lists the rest
	go build -o .build/bin/ ./loadtest/cmd/load
	@exec .build/bin/load $(LOAD_FLAGS)

dist: ## Build an archive of static programs for each of PLATFORMS, and their checksums, in .build/dist
	rm -rf $(DIST) && mkdir -p $(DIST)
	set -e; for platform in $(PLATFORMS); do \
		name=wonjang-$(VERSION)-$${platform%/*}-$${platform#*/}; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD_STATIC) -o $(DIST)/$$name/bin/ $(PROGRAMS); \
		tar -cf - $(SHIPPED) | tar -xf - -C $(DIST)/$$name; \
		tar -czf $(DIST)/$$name.tar.gz --owner=0 --group=0 --mode=u+rw,go=rX -C $(DIST) $$name; \
		rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && sha256sum *.tar.gz | tee SHA256SUMS

install: ## Build the three programs, and put them in PREFIX/bin
	$(BUILD_STATIC) -o .build/static/ $(PROGRAMS)
	install -d "$(INSTALL_DIR)"
	install -m 755 $(addprefix .build/static/,$(PROGRAM_NAMES)) "$(INSTALL_DIR)"

images: image-files ## Build both services' images with buildah, and save them as OCI archives in .build/images
	mkdir -p $(IMAGES)
	set -e; for service in write-service read-service; do \
		$(BUILDAH) build --quiet --file deploy/containers/Dockerfile --build-context build=$(dir $(IMAGE_FILES)) \
			--target $$service --tag wonjang/$$service:$(VERSION) $(IMAGE_FILES)/volumes; \
		$(BUILDAH) push --quiet wonjang/$$service:$(VERSION) oci-archive:$(IMAGES)/$$service.tar:wonjang/$$service:$(VERSION); \
	done

image-files:
	rm -rf $(IMAGE_FILES)
	$(BUILD_STATIC) -o $(IMAGE_FILES)/bin/ ./write-service/cmd/... ./read-service/cmd/...
	chmod 755 $(IMAGE_FILES)/bin/*
	install -D -m 644 $(CA_BUNDLE) $(IMAGE_FILES)/base/etc/ssl/certs/ca-certificates.crt
	install -d -m 1777 $(IMAGE_FILES)/base/tmp
	install -d -m 700 $(addprefix $(IMAGE_FILES)/volumes/,keys public checkpoints)

tag: ## Commit and tag a release, as in VERSION=v0.2.0, so that `go install` and `go get` can fetch it
	deploy/release/tag.sh $(VERSION)

uninstall:
	cd "$(INSTALL_DIR)" && rm -f $(PROGRAM_NAMES)

# Unlike the other targets, this runs on Apache Kafka unless KAFKA is given.
chaos: build ## Strike a bank with faults and check its promises, as in SEED=7 SEEDS=20; CHAOS_FLAGS=--help lists the rest
	go build -o .build/bin/ ./loadtest/cmd/chaos
	@$(if $(filter file,$(origin KAFKA)),KAFKA=apache) exec .build/bin/chaos $(CHAOS_FLAGS)

cluster-drill: build ## Strike a cluster with disasters under load, restore it, and print the times; needs root
	go build -o .build/bin/ ./loadtest/cmd/chaos
	@exec .build/bin/chaos --cluster $(CHAOS_FLAGS)

chaos-planted: CHAOS_FLAGS = --plant all
chaos-planted: chaos ## Plant bugs in the services, one at a time, and see that each is caught

build:
	go build -o .build/bin/ $(PROGRAMS)

lint:
	go vet -tags long,browser,clients,promtool,schemathesis,deploy work
	$(LINTER) run $(addsuffix /...,$(addprefix ./,$(MODULES)))

generate: schema ## Generate everything: migrations/schema.sql, the named queries, and the APIs' types and clients
	$(MAKE) queries
	go generate work
	$(MAKE) clients

clients: $(NODE_MODULES) ## Generate the TypeScript and Kotlin clients' types, and the demo page's copy of the first
	go generate ./contracts/kotlin/...
	npm --prefix $(TYPESCRIPT) run generate

$(NODE_MODULES): $(TYPESCRIPT)/package-lock.json
	npm --prefix $(TYPESCRIPT) ci --ignore-scripts

schema: ## Generate migrations/schema.sql from the migrations
	go run ./deploy/schemagen migrations/schema.sql

# sqlc would leave behind the Go of a query file that has gone.
queries: $(SQLC) ## Generate Go from the named queries in each service's store/queries
	$(SQLC) generate --file migrations/sqlc.yaml
	@for code in */internal/store/queries/*.sql.go; do [ -e $${code%.go} ] || rm $$code; done

$(SQLC):
	GOBIN=$(abspath $(@D)) go install github.com/sqlc-dev/sqlc/cmd/sqlc@$(SQLC_VERSION)

check-generated: ## Fail if generated code is not what `make generate` gives
	@rm -rf .build/generated && mkdir -p .build/generated && cp -R Makefile go.work go.work.sum $(MODULES) .build/generated
	@mkdir -p .tools && ln -s ../../.tools .build/generated/.tools
	$(MAKE) -C .build/generated generate
	@for module in $(MODULES); do diff -r -q -x node_modules $$module .build/generated/$$module || { echo "Generated code is stale: run 'make generate'."; exit 1; }; done
	@rm -rf .build/generated

tidy:
	deploy/release/tidy.sh

clean: ## Remove what was built and installed; the sandbox's data stays
	rm -rf .build .tools $(TYPESCRIPT)/node_modules $(TYPESCRIPT)/dist contracts/kotlin/target
