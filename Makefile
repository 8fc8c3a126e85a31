PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

# The installs leave compiling to the first import, whose result must be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-quick lint deps pins

# Build a model from the default excerpt, link a sentence, and say what to run next.
# DVC refuses a dvc.lock that git ignores, so one that was not here before is deleted again.
# The next `dvc repro` writes it anew from DVC's cache, and runs no stage.
run: $(VENV)/runtime.installed
	@mkdir -p .dvc/tmp && printf '%s' "$$PWD/$(BIN)/python" > .dvc/tmp/wikined-python
	@$(if $(wildcard dvc.lock),,trap 'rm -f dvc.lock' EXIT INT TERM;) $(BIN)/python -m wikined.app.first_run

PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

test: $(VENV)/dev.installed
	$(PYTEST)

# Without the tests that build, install, compile anew, or start or kill workers.
test-quick: $(VENV)/dev.installed
	$(PYTEST) -m "not slow"

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Write into dvc.yaml the library code that each stage imports.
deps:
	$(PYTHON) scripts/stage_deps.py

# Pin again after changing the dependencies in pyproject.toml. Needs uv.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make pins" pyproject.toml
pins:
	$(PIN) --output-file requirements.txt
	$(PIN) --all-extras --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -m venv $(VENV)

$(VENV)/runtime.installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing wikined and its libraries into $(VENV)."
	@$(BIN)/python -m pip install --quiet --no-compile --requirement requirements.txt --editable .
	@touch $@

$(VENV)/dev.installed: requirements-dev.txt $(VENV)/runtime.installed
	$(BIN)/python -m pip install --quiet --no-compile --requirement requirements-dev.txt
	@touch $@
