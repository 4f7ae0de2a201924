# Building, running and testing need only Go. Other tools are named where a target uses them.

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
PACKAGES  ?= ./...
DIST      ?= dist
ROOTFS    ?= dist/rootfs

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X hellapagos/internal/pipeline/telemetry.Version=$(VERSION)'

# An installed golangci-lint saves the minutes that it takes to compile.
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2)

.PHONY: run build test test-system cluster simulation chaos bench bench-cluster lint vuln dist rootfs clean

# Play on http://127.0.0.1:8080. ARGS adds flags.
run:
	$(BUILD) -o bin/ ./cmd/hellapagos
	bin/hellapagos serve --data data $(ARGS)

build:
	$(BUILD) -o bin/ ./cmd/...

# These packages share nothing between goroutines, and the race detector would make them ten times slower.
ONE_THREAD = /internal/(domain|tournament/(rules|roster/workbook)|tools/verify|testkit/faultsim)(/|$$)

test:
	@if [ "$$(go env CGO_ENABLED)" = 1 ] && command -v $$(go env CC) >/dev/null; then \
		packages=$$(go list $(PACKAGES)) || exit; status=0; \
		plain=$$(echo "$$packages" | grep -E '$(ONE_THREAD)'); raced=$$(echo "$$packages" | grep -Ev '$(ONE_THREAD)'); \
		[ -z "$$plain" ] || CGO_ENABLED=0 go test $$plain || status=1; \
		[ -z "$$raced" ] || GORACE="atexit_sleep_ms=0 $$GORACE" go test -race $$raced || status=1; \
		exit $$status; \
	else \
		echo "The race detector needs cgo and a C compiler: testing without it."; \
		set -x; CGO_ENABLED=0 go test $(PACKAGES); \
	fi

# The checks that start real processes and outside programs. .ci/run lists those programs.
test-system:
	go test -tags system -count=1 -p 1 ./test/...

# Three or more NATS nodes and two of each role, as local processes. See docs/operators/cluster.md for these four.
cluster:
	CGO_ENABLED=0 go run -trimpath ./test/rig/up $(ARGS)

simulation:
	go test -count=1 -v ./internal/testkit/faultsim -run NoPromise -games 3000 $(ARGS)

chaos:
	CGO_ENABLED=0 go test -trimpath -tags system -count=1 -v -timeout 2h ./test/cluster -run Chaos -faults 100 $(ARGS)

bench-cluster:
	CGO_ENABLED=0 go test -trimpath -tags system -v -timeout 2h ./test/cluster -run '^$$' -bench . -benchtime 1x $(ARGS)

# Linux only. SCENARIOS picks some, and BASELINE and PEERS name what to compare with: see docs/operators/performance.md.
bench: build
	$(BUILD) -o bin/ ./test/bench github.com/nats-io/nats-server/v2
	bin/bench -baseline '$(BASELINE)' -peers '$(PEERS)' -profiles '$(PROFILES)' $(ARGS) $(SCENARIOS)

# The linter's cache holds absolute paths, so one that is shared with another checkout reports that checkout's files.
lint:
	GOLANGCI_LINT_CACHE='$(CURDIR)/.tools/lint-cache' $(GOLANGCI_LINT) run $(PACKAGES)

# Known vulnerabilities in the packages that we import, Go's own included. VULNDB is a copy of the database, as a folder.
# A scan by symbol would miss them: kong calls each command by reflection, so no call seems to be reached.
vuln:
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 -scan package $(if $(VULNDB),-db 'file://$(abspath $(VULNDB))') ./cmd/...

# One archive of the four programs for each platform, and their checksums.
dist:
	mkdir -p $(DIST) && rm -f $(DIST)/hellapagos-*.tar.gz
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=hellapagos-$(VERSION)-$$os-$$arch; \
		echo "$(DIST)/$$name.tar.gz"; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o $(DIST)/$$name/ ./cmd/...; \
		if [ $$os = linux ]; then cp deploy/hellapagos.service $(DIST)/$$name/; fi; \
		tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; \
		rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

# The image's files. The certificates let it reach NATS and a trace collector over TLS.
rootfs:
	GOOS=linux $(BUILD) -o $(ROOTFS)/usr/local/bin/ ./cmd/...
	mkdir -p $(ROOTFS)/etc/ssl/certs $(ROOTFS)/state/data $(ROOTFS)/state/cache $(ROOTFS)/state/tmp $(ROOTFS)/state/var/archive $(ROOTFS)/state/var/backups
	cp /etc/ssl/certs/ca-certificates.crt $(ROOTFS)/etc/ssl/certs/

clean:
	rm -rf bin dist
