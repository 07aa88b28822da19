PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

# The experiment of the `rarelab` command. Left alone, `mlflow run` would log to Default.
ifeq ($(MLFLOW_EXPERIMENT_ID)$(findstring --experiment-id,$(ARGS)),)
run: export MLFLOW_EXPERIMENT_NAME ?= rarelab
endif
# Named here, as MLflow's own default leaves a stray folder beside one with a non-ASCII name.
run: export MLFLOW_TRACKING_URI ?= sqlite:///$(CURDIR)/mlflow.db

.PHONY: run test quick lint ui setup

# Settings go in ARGS: make run ARGS="-P data=table.csv -P target=fraud"
run: setup
	$(VENV)/bin/mlflow run . --env-manager local $(ARGS)

test: $(VENV)/.dev
	$(VENV)/bin/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

quick: $(VENV)/.dev
	$(VENV)/bin/pytest -n 2 --dist loadfile -m "not slow" -q $(ARGS)

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

ui: setup
	$(VENV)/bin/mlflow ui --backend-store-uri "$${MLFLOW_TRACKING_URI:-sqlite:///mlflow.db}" $(ARGS)

setup: $(VENV)/.ready

# Compiled now, or the first search would spend its time budget on that.
export UV_COMPILE_BYTECODE ?= 1
INSTALL = $(VENV)/bin/uv pip install --quiet --python $(VENV) --constraint constraints.txt --editable

$(VENV)/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check uv
	$(INSTALL) .
	touch $@

$(VENV)/.dev: $(VENV)/.ready
	$(INSTALL) ".[dev]"
	touch $@

conda.yaml: constraints.txt
	printf '# Written by `make conda.yaml` from constraints.txt.\nname: rarelab\n' > $@
	printf 'channels:\n  - conda-forge\ndependencies:\n  - python=3.11\n  - pip\n  - pip:\n' >> $@
	sed '/^#/d; s/^/      - /' $< >> $@
