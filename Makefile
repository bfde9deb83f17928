PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run-emulated test parity lint setup

run-emulated: setup
	$(BIN)/pakt run

test: setup
	$(BIN)/pytest -q -n auto

parity: setup
	$(BIN)/pytest -q -n auto tests/parity --junitxml=build/parity.xml

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: $(INSTALLED)
	@$(BIN)/python -m pakt.machine.install

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	    { echo "PAKT needs Python 3.11 or later: install it, or name it with make PYTHON=..." >&2; exit 1; }
	test -x $(BIN)/pip || sh .ci/make-venv $(PYTHON)
	$(BIN)/pip install -q --disable-pip-version-check -c requirements.lock -e '.[dev]'
	touch $@
