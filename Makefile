PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint bench samples

demo: $(VENV)/.product
	$(BIN)/starnote validate samples/*.txt
	$(BIN)/starnote validate samples/broken/cannot-hop.txt; test $$? = 1

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src viewer grammar
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.product
	$(BIN)/python -m benchmarks.startup

samples: $(VENV)/.product
	$(BIN)/python -m samples.make_samples

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# One stamp for each extra in pyproject.toml.
$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
