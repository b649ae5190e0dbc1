PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STUDIES := guard-timing wuppertal-vs-hollandica
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: demo environment install test lint docs check-install check-lowest check-newest bench publish

demo: install
	$(BIN)/rollsim run experiments/quickstart.yaml

install: $(VENV)/installed

# The tests start about a hundred processes, which should not each compile the source again.
test: $(VENV)/installed-dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 2 --dist loadfile -ra

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python docs/generate.py

check-install: $(VENV)/installed-dev
	PYTHON=$(abspath $(BIN))/python bash .ci/check-install

check-lowest: environment
	PYTHON=$(abspath $(BIN))/python bash .ci/check-lowest

check-newest:
	bash .ci/check-newest

# make bench [AGAINST=commit] [PARTS="speed america ..."]
bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(if $(AGAINST),--against "$(AGAINST)") \
	  $(if $(ROWS),--rows '$(ROWS)') $(PARTS)

publish: install
	set -e; for name in $(STUDIES); do \
	  $(BIN)/rollsim run experiments/$$name.yaml; \
	  rm -rf reports/published/$$name; mkdir -p reports/published/$$name; \
	  (cd reports/$$name && cp -R report.md *.html plots findings.json summary.csv ../published/$$name); \
	done

# An environment that a failed attempt left behind gets a new interpreter.
environment:
	@$(BIN)/python -c 'import pip; $(IS_RECENT)' 2>/dev/null || { \
	  $(PYTHON) -c '$(IS_RECENT)' || { \
	    echo "rollsim needs Python 3.11 or later, and '$(PYTHON)' is not that." \
	      "Name one, as in: make demo PYTHON=python3.13" >&2; exit 1; }; \
	  if [ -f $(VENV)/pyvenv.cfg ]; then rm -f $(BIN)/python $(BIN)/python3; fi; \
	  $(PYTHON) -m venv $(VENV); }

$(VENV)/installed: pyproject.toml | environment
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | environment
	$(BIN)/python -m pip install --quiet -e '.[dev,dask]'
	touch $@ $(VENV)/installed
