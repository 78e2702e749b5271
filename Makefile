PYTHON ?= python3
BIN := .venv/bin
SETUP := pyproject.toml src/janken/guide/_count.c
EXTRAS := openspiel,dask,plot,gym,web
PARALLEL := -n auto --dist worksteal

.PHONY: demo test quick compiled lint referee fuzz floors installs windows kaggle bench champion

# Score the example guide.
demo: .venv/installed
	$(BIN)/janken score examples/guide.txt

test: compiled
	@if command -v npm >/dev/null; then $(MAKE) --no-print-directory .venv/node/installed; fi
	$(BIN)/pytest $(PARALLEL)

# All but the tests that start many processes, or wait for a browser, a type checker or a timeout.
quick: compiled
	$(BIN)/pytest $(PARALLEL) -q -m "not slow"

# Where Python is told to keep no bytecode, every process that a test starts would compile janken.
compiled: .venv/installed-all
	@$(BIN)/python -m compileall -q src

lint: .venv/installed-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Write src/janken/referee/typed.py anew.
referee: .venv/installed
	$(BIN)/python tools/write_referee.py

# Compare the C counter with its twin on random input, under AddressSanitizer and UBSan.
fuzz: .venv/installed
	$(BIN)/python -m tools.fuzz

# The quick tests and the server's, with each run-time dependency and extra at its lowest version.
floors: .venv-floors/installed
	.venv-floors/bin/pytest $(PARALLEL) -q -m "not slow"
	.venv-floors/bin/pytest $(PARALLEL) -q -m slow tests/web tests/test_dependencies.py --ignore tests/web/page

# Install from a wheel, a source distribution and a git URL, and try each outside the checkout.
installs: .venv/installed-all
	$(BIN)/python -m tools.check_installs

# Install for a Windows Python, and run a part of the tests under Wine.
windows: .venv/installed-all
	$(BIN)/python -m tools.windows

# Compare results and speed with kaggle-environments, which gets a large environment of its own.
kaggle: .venv-kaggle/installed
	.venv-kaggle/bin/python -m tools.check_kaggle
	.venv-kaggle/bin/python -m benchmarks.arena

bench: .venv/installed-all
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/pip install -q --no-deps poke-env==0.16.1  # for its type chart alone
	$(BIN)/python -m benchmarks.guides
	$(BIN)/python -m benchmarks.rules
	$(BIN)/python -m benchmarks.types_mypy
	$(BIN)/python -m benchmarks.page

champion: .venv/installed-all
	$(BIN)/python -m benchmarks.champion

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(SETUP) | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-all: $(SETUP) | $(BIN)/python
	$(BIN)/pip install -q -e '.[dev,$(EXTRAS)]'
	touch $@ .venv/installed

.venv/node/installed: Makefile
	npm install --silent --no-audit --no-fund --no-package-lock --prefix .venv/node typescript@7.1 prettier@3.10
	touch $@

.venv-floors/installed: $(SETUP)
	$(PYTHON) -m venv --clear .venv-floors
	.venv-floors/bin/python -m tools.floors > .venv-floors/floors.txt
	.venv-floors/bin/pip install -q -c .venv-floors/floors.txt -e '.[dev,$(EXTRAS)]'
	touch $@

.venv-kaggle/installed: $(SETUP)
	$(PYTHON) -m venv .venv-kaggle
	.venv-kaggle/bin/pip install -q -e '.[openspiel]' kaggle-environments
	touch $@
