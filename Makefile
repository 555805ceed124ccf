PYTHON ?= python3
PORT ?= 8000
WORKERS ?= 4
BIN := $(CURDIR)/.venv/bin
word_of = $(if $(word 2,$(1)),'$(1)',$(abspath $(1)))

.PHONY: run test lint contract lock bench faults

run: .venv/runtime
	@echo
	@echo "To run a job, paste this into another terminal:"
	@echo
	@echo "    $(if $(BATCHGATE_HOME),BATCHGATE_HOME=$(call word_of,$(BATCHGATE_HOME)) )$(call word_of,$(BIN)/batchgate) run -- echo hello"
	@echo
	@echo "This link signs you in to the console, once:"
	@echo
	@echo "    $$(BATCHGATE_URL=http://127.0.0.1:$(PORT) '$(BIN)/batchgate' token "$$(id -un)" --link)"
	@echo
	@exec '$(BIN)/batchgate' serve --port $(PORT)

test: .venv/development
	PATH='$(BIN)':"$$PATH" '$(BIN)/pytest' -n $(WORKERS) --dist worksteal $(TESTS)

lint: .venv/development
	'$(BIN)/ruff' check .
	'$(BIN)/ruff' format --check .
	'$(BIN)/mypy'
	'$(BIN)/lint-imports'

contract: .venv/runtime
	'$(BIN)/python' -m app.api.contract >openapi.yaml

bench: .venv/development
	'$(BIN)/python' -m benchmarks $(ROWS)

faults: .venv/development
	'$(BIN)/python' -m tests.faults.harness

lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate --group dev pyproject.toml -o requirements-dev.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate -c requirements-dev.lock pyproject.toml -o requirements.lock

.venv/runtime: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "batchgate needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	'$(BIN)/pip' install -q --disable-pip-version-check --no-deps -r requirements.lock -e .
	touch $@

.venv/development: .venv/runtime requirements-dev.lock
	'$(BIN)/pip' install -q --disable-pip-version-check --no-deps -r requirements-dev.lock
	touch $@
