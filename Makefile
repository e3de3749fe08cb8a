PREFIX ?= $(HOME)/.local
COMMIT ?= $(shell git describe --always --dirty --abbrev=12 2>/dev/null)
BUILD := go build -ldflags '-s -w -X github.com/benchcut/benchcut/internal/sys/version.commit=$(COMMIT)'
BENCH ?= .
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# With the same settings, the build, the checks and the tests compile each package only once.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath

TOOLS := $(CURDIR)/.tools
INSTALL := scripts/install-tools.sh "$(TOOLS)"
WITH_TOOLS := PATH="$(TOOLS)/bin:$$PATH" BENCHCUT_TOOLS="$(TOOLS)" BENCHCUT_PYTHON="$(TOOLS)/python/bin/python" \
	BENCHCUT_FOOTAGE="$(TOOLS)/footage"
comma := ,
PEER_TAGS := peers$(if $(BENCHCUT_SHARED),$(comma)realdata)

# PEERS=1 adds the tests that need other programs. RACE=1 puts the packages that start goroutines
# under the race detector, which needs a C compiler. Either way, each test runs once.
TEST := $(if $(PEERS),$(WITH_TOOLS)) go test -vet=off -timeout 30m $(if $(PEERS),-tags $(PEER_TAGS))
CONCURRENT = $(if $(RACE),$(shell scripts/concurrent-packages.sh))

.PHONY: build install demo test test-ffmpegs test-full lint generate bench dist ffmpeg tools all-tools

build:
	$(BUILD) -o bin/benchcut ./cmd/benchcut

install: build
	mkdir -p "$(PREFIX)/bin"
	install bin/benchcut "$(PREFIX)/bin/benchcut"

demo: ffmpeg build
	bin/benchcut demo

test: ffmpeg $(if $(PEERS),tools)
	$(TEST) $(if $(RACE),$(filter-out $(CONCURRENT),$(shell go list ./...)),./...)
ifdef RACE
	CGO_ENABLED=1 $(TEST) -race $(CONCURRENT)
endif

# The system's own ffmpeg runs this with all the other tests.
FFMPEGS ?= 7.1 newest
test-ffmpegs:
	@$(INSTALL) $(FFMPEGS:%=ffmpeg-%)
	for version in $(FFMPEGS); do \
		PATH="$(TOOLS)/ffmpeg-$$version/bin:$$PATH" go test -vet=off -count=1 -run FrameRateMatrix ./media || exit; \
	done

test-full: all-tools
	$(MAKE) test-ffmpegs FFMPEGS='6 7.1 8 newest'
	PATH="$(TOOLS)/ffmpeg-newest/bin:$$PATH" go test -vet=off -count=1 -timeout 30m ./media ./frames ./internal/build/...
	$(WITH_TOOLS) go test -vet=off -tags $(PEER_TAGS),full -p 1 -timeout 3h -run '^TestFull' ./...
	scripts/check-install.sh $(PLATFORMS)

lint: tools
	go vet -tags peers,realdata,full ./...
	$(WITH_TOOLS) golangci-lint run
	$(WITH_TOOLS) scripts/lint-scripts.sh

generate:
	go test -vet=off -count=1 ./cmd/benchcut -run GeneratedFiles -update

bench: all-tools
	$(WITH_TOOLS) go test -vet=off -tags peers,full -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 3h ./...

dist:
	scripts/dist.sh "$(PLATFORMS)" $(BUILD)

ffmpeg:
	@scripts/install-ffmpeg.sh

tools: ffmpeg
	@$(INSTALL) browser slurm time zip latex lint python javascript footage pycocoevalcap

all-tools: ffmpeg
	@$(INSTALL) $(basename $(notdir $(wildcard scripts/tools/*.sh)))
