PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench docs

run: .venv/.base
	NOTESYNC_PROVIDER=digest $(BIN)/notesync run --once --vault sample_vault
	@echo
	@NOTESYNC_PROVIDER=digest $(BIN)/notesync status --vault sample_vault

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	for platform in linux darwin win32; do $(BIN)/mypy --platform $$platform || exit; done
	$(BIN)/lint-imports --no-logo

bench: .venv/.bench
	$(BIN)/python -m benchmarks

docs: .venv/.dev
	$(BIN)/python -m tests.test_docs

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
