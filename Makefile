# Go and Python are all that this needs. What it installs goes into .venv and .tools.
PYTHON ?= python3
VENV ?= .venv
PY := $(abspath $(VENV))/bin/python
PARALLEL := --numprocesses=auto --maxprocesses=4 --dist=worksteal
PYTEST := cd python && OMP_NUM_THREADS=1 $(PY) -m pytest $(PARALLEL)
GO_SOURCES := $(shell find api cmd encoding env -type f ! -name '*_test.go' ! -path '*/testdata/*') go.mod go.sum
BUNDLED := python/src/longline/bin/longline
GOLANGCI_LINT ?= .tools/golangci-lint-v2.12.2
FUZZ_TIME ?= 2m
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# The same for every target, so that they share one build cache. The tag drops Gin's own msgpack library.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false -tags=nomsgpack

.PHONY: run test build train bench bench-features bench-transports bench-text bench-limits baselines curves expert bench-experts study-auctions study-equilibria study-packing study-balance bench-analysis bench-packing bench-boxes bench-boxes-peers dist lint profile docs help
.PHONY: test-experts test-arm test-race test-browser test-system test-trainers test-oldest-trainer test-versions fuzz
.PRECIOUS: $(VENV)/.has-%

run: $(VENV)/.has-base $(BUNDLED) ## learn Fleet with NumPy for 20 seconds
	$(PY) python/examples/learn.py $(ARGS)

# go vet is among the linters.
test: $(VENV)/.has-test $(BUNDLED) ## the Go and Python tests
	go test -short -vet=off ./...
	$(PYTEST)

build: bin/longline ## the command, as bin/longline

train: $(VENV)/.has-train $(BUNDLED) ## longline train, which learns Fleet in five minutes; ARGS=--help lists its options
	$(PY) -m longline train $(ARGS)

bench: $(VENV)/.has-bench $(BUNDLED) bin/noop bench-features ## measure Longline and its peers, and rewrite docs/performance.md
	$(PY) python/benchmarks/performance.py $(ARGS)

bench-features: $(VENV)/.has-pettingzoo $(VENV)/.has-sb3 $(BUNDLED) ## that page's tables of each feature through each interface
	$(PY) python/benchmarks/features.py $(ARGS)

bench-transports: $(VENV)/.has-bench $(VENV)/.has-train $(BUNDLED) ## print what shared memory gains in training, and the memory of a long run
	$(PY) python/benchmarks/transports.py $(PARTS)

bench-text: $(VENV)/.has-base $(BUNDLED) ## time the envs that play in words, and rewrite that table of docs/text.md
	$(PY) python/benchmarks/words.py

bench-limits: $(VENV)/.has-base $(BUNDLED) ## measure neighbours and memory, and rewrite that table of docs/server.md
	$(PY) python/benchmarks/limits.py

baselines: $(VENV)/.has-studies $(BUNDLED) ## rewrite the tables of bots in docs/players.md and docs/backpack.md
	$(PY) python/benchmarks/baselines.py

curves: $(VENV)/.has-sb3 $(VENV)/.has-train $(BUNDLED) ## time the trainer beside MaskablePPO, and redo those figures of docs/training.md
	$(PY) python/benchmarks/curves.py

expert: $(VENV)/.has-train $(BUNDLED) ## train one of the shipped networks again, as with ARGS=fleet-2
	$(PY) python/benchmarks/train_expert.py $(ARGS)

bench-experts: $(VENV)/.has-train $(BUNDLED) ## measure the shipped networks, and rewrite those tables of docs/players.md
	$(PY) python/benchmarks/experts.py $(ARGS)

study-auctions: $(VENV)/.has-studies $(VENV)/.has-train $(BUNDLED) ## redo the part on Fleet in docs/study-auctions.md
	$(PY) python/benchmarks/study_auctions.py

study-equilibria: $(VENV)/.has-studies $(VENV)/.has-train $(BUNDLED) ## redo the part on equilibria in docs/study-auctions.md
	$(PY) python/benchmarks/study_equilibria.py

bench-analysis: $(VENV)/.has-base $(BUNDLED) ## measure forks, the search example and NashConv, and rewrite that table of docs/auction.md
	$(PY) python/benchmarks/analysis.py $(ARGS)

bench-packing: $(VENV)/.has-bench $(BUNDLED) ## measure Backpack and its solver, and rewrite the solver's tables
	$(PY) python/benchmarks/packing.py $(ARGS)

bench-boxes: $(VENV)/.has-base $(BUNDLED) ## measure the bots of boxes, with ARGS=FOLDER of the public files
	$(PY) python/benchmarks/boxes.py $(ARGS)

bench-boxes-peers: $(VENV)/.has-bench $(BUNDLED) ## set boxes beside Jumanji and EnvPool
	$(PY) python/benchmarks/boxes_peers.py $(ARGS)

study-packing: $(VENV)/.has-studies $(VENV)/.has-train $(BUNDLED) ## redo the packers in docs/study-packing.md
	$(PY) python/benchmarks/study_packing.py $(ARGS)

study-balance: $(VENV)/.has-train $(BUNDLED) ## redo the fairness of Kalapaniikki in docs/study-packing.md
	$(PY) python/benchmarks/study_balance.py

profile: ## renew the profile that guides the compiler, after a change to the step path
	go test -run '^$$' -bench 'Batch/(fleet|kalapaniikki)$$' -benchtime 3s -cpuprofile cmd/longline/default.pgo -o bin/bench.test ./cmd/longline/bench

docs: $(VENV)/.has-test $(BUNDLED) ## rewrite the docs' tables that come from the code
	$(PY) python/benchmarks/reference.py

dist: $(VENV)/.has-dev ## an sdist, and wheels for Linux, macOS and Windows, in dist/
	$(PY) -m build --sdist --outdir dist python
	set -e; for p in $(PLATFORMS); do GOOS=$${p%/*} GOARCH=$${p#*/} $(PY) -m build --wheel --outdir dist python; done

lint: $(VENV)/.has-dev $(GOLANGCI_LINT) ## golangci-lint, ruff and mypy
	$(GOLANGCI_LINT) run
	cd python && $(PY) -m ruff check && $(PY) -m ruff format --check && $(PY) -m mypy

test-experts: ## the shipped networks' strength, over thousands of games
	go test ./encoding/experts

test-race: ## the concurrent code under Go's race detector; needs a C compiler
	CGO_ENABLED=1 go test -race -vet=off -skip AllocateNothing ./api/... ./env/batch ./env/pace

test-arm: ## the networks' NEON code, under qemu-user
	GOARCH=arm64 go test -vet=off -exec qemu-aarch64 ./env/bot/network

test-browser: $(VENV)/.has-dev $(BUNDLED) ## the viewer; needs Chromium and Firefox
	$(PYTEST) tests/browser

test-system: $(VENV)/.has-dev $(BUNDLED) ## packages, TLS, limits, OpenAPI, proxies and monitoring; needs prometheus, nginx and openssl
	$(PYTEST) tests/system

test-trainers: $(VENV)/.has-trainers $(BUNDLED) ## short runs of the trainer, the examples, SB3, TorchRL, RLlib, JAX, OpenEnv and a small language model
	$(PYTEST) tests/trainers

test-oldest-trainer: $(BUNDLED) | $(PY) ## the trainer, after it has put the oldest libraries into VENV
	$(PY) -m pip install --quiet --constraint python/tests/oldest.txt --editable './python[test,train]'
	$(PYTEST) tests/trainers/test_train.py tests/trainers/test_runs.py -k 'not killed and not no_flags'

test-versions: $(BUNDLED) ## the Python tests in a new environment of PYTHON, with the oldest libraries if OLDEST=1
	rm -rf .venv-versions && $(PYTHON) -m venv .venv-versions
	.venv-versions/bin/python -m pip install --quiet $(if $(OLDEST),--constraint python/tests/oldest.txt) --editable './python[test]'
	cd python && ../.venv-versions/bin/python -m pytest $(PARALLEL)

fuzz: ## each parser's fuzz target, for FUZZ_TIME
	set -e; for target in api/Requests encoding/snapshot/Snapshots encoding/transcript/Transcripts encoding/config/Content encoding/config/Instances encoding/config/Cargo encoding/networks/Network; do \
		go test -run '^$$' -fuzz Fuzz$${target##*/} -fuzztime $(FUZZ_TIME) -fuzzminimizetime 5x ./$${target%/*}; done

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

bin/longline bin/noop: $(GO_SOURCES)
	go build -ldflags='-s -w' -o $@ ./cmd/$(@F)
	@touch $@

$(BUNDLED): bin/longline
	@mkdir -p $(@D) && rm -f $@ && cp $< $@

.tools/golangci-lint-%:
	GOBIN=$(abspath .tools) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
	mv .tools/golangci-lint $@

$(PY):
	$(PYTHON) -m venv $(VENV)

# .has-NAME stands for the package with the extra of that name.
$(VENV)/.has-%: python/pyproject.toml | $(PY)
	$(PY) -m pip install --quiet --editable './python$(if $(filter base,$*),,[$*])'
	@touch $@
