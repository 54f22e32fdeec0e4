# Each target needs only Python 3.11 or later, and sets up the rest in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
# The tests fill the cores and start many processes: give each one thread, and cached bytecode.
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

.PHONY: run test test-quick lint requirements

run: .venv/installed
	$(BIN)/evenhand $(ARGS)

test: .venv/installed-dev
	$(PYTEST) $(ARGS)

test-quick: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

requirements: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Evenhand needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Installing Evenhand in .venv. This happens once."
	$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --constraint requirements.txt --editable '.[dev]'
	@touch $@
