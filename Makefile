PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: run test lint ui setup

# Settings go in ARGS: make run ARGS="-P data=table.csv -P target=fraud"
run: setup
	$(VENV)/bin/mlflow run . --env-manager local $(ARGS)

test: $(VENV)/.dev
	$(VENV)/bin/pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

ui: setup
	$(VENV)/bin/mlflow ui --backend-store-uri "$${MLFLOW_TRACKING_URI:-sqlite:///mlflow.db}" $(ARGS)

setup: $(VENV)/.ready

INSTALL = $(VENV)/bin/uv pip install --quiet --compile-bytecode --python $(VENV) --editable

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check uv
	$(INSTALL) .
	touch $@

$(VENV)/.dev: $(VENV)/.ready
	$(INSTALL) ".[dev]"
	touch $@

conda.yaml: pyproject.toml
	$(PYTHON) -c 'import tomllib; \
	print("# Written by `make conda.yaml` from pyproject.toml.\nname: rarelab\nchannels:\n  - conda-forge"); \
	print("dependencies:\n  - python=3.11\n  - pip\n  - pip:"); \
	[print("      -", pin) for pin in tomllib.load(open("$<", "rb"))["project"]["dependencies"]]' > $@
