PYTHON ?= python3
VENV := .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
INSTALL := $(BIN)/python -m pip install -q -c constraints.txt
PYTEST := -m pytest -q -n auto --dist worksteal -rs

.PHONY: demo serve test test-slow test-all test-lowest lint bench reference screenshots constraints

demo: $(VENV)/.run
	$(BIN)/warledger demo

serve: $(VENV)/.run
	$(BIN)/warledger serve --demo

test: $(VENV)/.dev
	$(BIN)/python $(PYTEST) -m "not slow"

test-slow: $(VENV)/.dev
	$(BIN)/python $(PYTEST) -m slow

test-all: test test-slow

test-lowest: $(VENV)/.uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(VENV)/lowest
	$(BIN)/uv pip install -q --python $(VENV)/lowest --resolution lowest-direct -e ".[dev]"
	$(VENV)/lowest/$(SCRIPTS)/python $(PYTEST)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python tests/bench/run.py $(ARGS)

reference: $(VENV)/.dev
	$(BIN)/python docs/generate.py

screenshots: $(VENV)/.dev
	$(BIN)/python docs/screenshots.py
	$(BIN)/python docs/phone_shots.py

# One file serves every system and every Python from 3.11 on.
constraints: $(VENV)/.uv
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 --upgrade --no-annotate \
		--custom-compile-command "make constraints" -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ $(VENV)/.run

$(VENV)/.uv: | $(BIN)/python
	$(BIN)/python -m pip install -q uv
	touch $@
