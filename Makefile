PREFIX ?= $(HOME)/.local
COMMIT ?= $(shell git describe --always --dirty --abbrev=12 2>/dev/null)
BUILD := go build -trimpath -ldflags '-s -w -X main.commit=$(COMMIT)'
# The race detector needs a C compiler.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
BENCH ?= .

TOOLS := $(CURDIR)/.tools
WITH_TOOLS := PATH="$(TOOLS)/bin:$$PATH" BENCHCUT_TOOLS="$(TOOLS)" BENCHCUT_PYTHON="$(TOOLS)/python/bin/python" BENCHCUT_FOOTAGE="$(TOOLS)/footage"
comma := ,
PEER_TAGS := peers$(if $(BENCHCUT_SHARED),$(comma)realdata)

.PHONY: build install demo test test-peers test-new-ffmpeg lint bench dist ffmpeg tools

build:
	CGO_ENABLED=0 $(BUILD) -o bin/benchcut ./cmd/benchcut

install: build
	mkdir -p "$(PREFIX)/bin"
	install bin/benchcut "$(PREFIX)/bin/benchcut"

demo: ffmpeg build
	bin/benchcut demo

test: ffmpeg
	go test $(RACE) -timeout 30m ./...

test-peers: tools
	$(WITH_TOOLS) go test -tags $(PEER_TAGS) -timeout 40m ./...

test-new-ffmpeg: tools
	PATH="$(TOOLS)/ffmpeg-newest/bin:$$PATH" go test -count=1 -timeout 20m ./media ./frames ./internal/build

lint: tools
	go vet -tags peers,realdata ./...
	$(WITH_TOOLS) golangci-lint run

bench: tools
	$(WITH_TOOLS) go test -tags peers -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h ./internal/test/bench

dist:
	scripts/dist.sh $(BUILD)

ffmpeg:
	@scripts/install-ffmpeg.sh

tools: ffmpeg
	@scripts/install-tools.sh "$(TOOLS)" browser slurm time lint python footage ffmpeg-7.1 ffmpeg-newest
