# Go and Python are all that this needs. Everything else goes into .venv and .tools.
PYTHON ?= python3
VENV ?= .venv
PY := $(VENV)/bin/python
GO_FLAGS := -trimpath -tags=nomsgpack
GO_SOURCES := $(shell find api cmd encoding env -type f ! -name '*_test.go' ! -path '*/testdata/*') go.mod go.sum
BUNDLED := python/src/longline/bin/longline

.PHONY: run test build train

run: $(VENV)/.has-base $(BUNDLED) ## learn Fleet with NumPy for 20 seconds
	$(PY) python/examples/learn.py $(ARGS)

test: $(VENV)/.has-test $(BUNDLED) ## the Go and Python tests
	go test $(GO_FLAGS) ./...
	cd python && $(abspath $(PY)) -m pytest

build: bin/longline ## the command

train: $(VENV)/.has-train $(BUNDLED) ## masked PPO in PyTorch; pass options as ARGS="--help"
	$(PY) python/examples/ppo.py $(ARGS)

bin/longline: $(GO_SOURCES)
	CGO_ENABLED=0 go build $(GO_FLAGS) -ldflags='-s -w' -o $@ ./cmd/longline
	@touch $@

$(BUNDLED): bin/longline
	@mkdir -p $(@D) && rm -f $@ && cp $< $@

$(PY):
	$(PYTHON) -m venv $(VENV)

# .has-NAME stands for the package with the extra of that name.
$(VENV)/.has-%: python/pyproject.toml | $(PY)
	$(PY) -m pip install --quiet --editable './python$(if $(filter base,$*),,[$*])'
	@touch $@
