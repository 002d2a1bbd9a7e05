PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Without npm the site is built all the same, and says what the page try/ lacks.
CHECKER := $(if $(shell command -v npm),node_modules/ready)
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test test-browser test-install test-training lint bench

serve: .venv/site-ready $(CHECKER)
	$(BIN)/mkdocs serve --dev-addr 127.0.0.1:$(PORT)

build: .venv/site-ready $(CHECKER)
	$(BIN)/mkdocs build --strict

test: .venv/dev-ready $(CHECKER)
	$(BIN)/pytest -n auto --dist loadgroup

test-browser: .venv/dev-ready $(CHECKER)
	$(BIN)/pytest -m browser -n auto --dist loadgroup

test-install: .venv/dev-ready
	$(BIN)/pytest -m install

test-training: .cache/training/ready
	.cache/training/bin/pytest --noconftest tests/training

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev-ready .cache/training/ready build
	.cache/training/bin/python -m benchmarks.autograd
	$(BIN)/python -m benchmarks.checking
	$(BIN)/python -m benchmarks.losses
	$(BIN)/python -m benchmarks.interfaces
	$(BIN)/python -m benchmarks.pages site
	$(BIN)/python -m benchmarks.browser site

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 15) and "The pinned packages are for Python 3.15, and this is %d.%d. Name another: make PYTHON=python3.15 $(MAKECMDGOALS)" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv

# These are large, and stay out of .venv. Point pip at PyTorch's CPU build to spare gigabytes.
.cache/training/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .cache/training
	.cache/training/bin/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[training]"
	touch $@

# Without a wheel, pip would try to compile for minutes before it failed.
.venv/site-ready .venv/dev-ready: .venv/%-ready: pyproject.toml constraints.txt | $(BIN)/pip
	@$(BIN)/pip uninstall --quiet --quiet --yes derivation
	$(BIN)/pip install --quiet --disable-pip-version-check --only-binary :all: -c constraints.txt -e ".[$*]"
	touch $@

node_modules/ready: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel error
	touch $@
