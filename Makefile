PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/has-gplang
	$(BIN)/gplang evolve

test: .venv/has-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --max-worker-restart 0

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks.speed

.venv/has-gplang: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: .venv/has-gplang
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
