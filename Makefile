PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STUDIES := guard-timing wuppertal-vs-hollandica

.PHONY: demo install test lint check-install bench publish

demo: install
	$(BIN)/rollsim run experiments/quickstart.yaml

install: $(VENV)/installed

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: $(VENV)/installed-dev
	PYTHON=$(abspath $(BIN))/python bash .ci/check-install

# make bench [YARDSTICK=folder] [PARTS="speed strength ..."]
bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(if $(YARDSTICK),--yardstick "$(YARDSTICK)") $(PARTS)

publish: install
	set -e; for name in $(STUDIES); do \
	  $(BIN)/rollsim run experiments/$$name.yaml; \
	  rm -rf reports/published/$$name; mkdir -p reports/published/$$name; \
	  (cd reports/$$name && cp -R report.md plots findings.json summary.csv ../published/$$name); \
	done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev,dask]'
	touch $@ $(VENV)/installed
