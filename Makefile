PYTHON ?= python3
STUDY ?=
# Further Snakemake arguments, such as ARGS="--configfile my.yaml".
ARGS ?=

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
SNAKEMAKE := $(BIN)/snakemake $(ARGS) $(if $(STUDY),--config study=$(STUDY))
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

.PHONY: run test test-all lint benchmark docs

run: .venv/run.stamp
	$(SNAKEMAKE)
	$(SNAKEMAKE) --quiet all --report results/report.html

test: lint
	$(PYTEST) -m "not slow"

test-all: lint
	$(PYTEST)

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmark: .venv/run.stamp
	$(BIN)/python benchmarks/training_speed.py

docs: .venv/run.stamp
	$(BIN)/python docs/config_reference.py

.venv/run.stamp: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/test.stamp: .venv/run.stamp
	$(INSTALL) --editable ".[dev]"
	touch $@
