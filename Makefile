PYTHON ?= python3
BIN := .venv/bin
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test test-browser test-install lint bench

serve: .venv/site-ready
	$(BIN)/mkdocs serve

build: .venv/site-ready
	$(BIN)/mkdocs build --strict

test: .venv/dev-ready
	$(BIN)/pytest

test-browser: .venv/dev-ready
	$(BIN)/pytest -m browser

test-install: .venv/dev-ready
	$(BIN)/pytest -m install

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/dev-ready build
	$(BIN)/python -m benchmarks.checking
	$(BIN)/python -m benchmarks.losses
	$(BIN)/python -m benchmarks.interfaces
	$(BIN)/python -m benchmarks.pages site

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/site-ready .venv/dev-ready: .venv/%-ready: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	touch $@
