PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
PYTEST := pytest -n auto --maxprocesses 4 --dist loadfile --max-worker-restart 0

.PHONY: demo test test-lowest lint bench

demo: .venv/has-gplang
	$(BIN)/gplang evolve

test: .venv/has-dev
	$(BIN)/$(PYTEST)

# The lowest versions may lack wheels for a later Python than 3.11, so give PYTHON=python3.11.
# They use parts of their own dependencies that have since been deprecated.
test-lowest: $(LOWEST)/has-lowest
	$(LOWEST)/bin/$(PYTEST) -W ignore::DeprecationWarning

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

$(LOWEST)/has-lowest: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/python -m uv pip install --resolution lowest-direct --requirement pyproject.toml --extra dev --editable .
	touch $@
