PYTHON ?= python3
VENV ?= .venv
# Recipes use the relative path, since the clone's own may have a space in it.
BIN := $(VENV)/bin
export PATH := $(if $(filter /%,$(VENV)),,$(CURDIR)/)$(BIN):$(PATH)

.PHONY: demo test lint pytest lab export docs gpu-check assignments

$(VENV)/.installed: settings.ini constraints.txt setup.py pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mile_nb needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(VENV)/.installed
	@$(BIN)/python -c 'from mile_nb.course.demo import demo; demo()'

gpu-check: $(VENV)/.installed
	@$(BIN)/python -m mile_nb.bench.gpu_check

# The students' copies, without solutions or hidden tests.
assignments: $(VENV)/.installed
	$(BIN)/python -m mile_nb.course.assignments

test: lint pytest

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# This also checks that the package agrees with the notebooks, executes every notebook, and builds the site.
pytest: $(VENV)/.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

lab: $(VENV)/.installed
	$(BIN)/jupyter lab --notebook-dir=nbs --LabApp.default_url=/lab/tree/index.ipynb $(if $(filter 0,$(shell id -u)),--allow-root)

# nbdev_export saves pyproject.toml again. The touch keeps the next command from installing everything anew.
export: $(VENV)/.installed
	$(BIN)/ruff format nbs
	$(BIN)/nbdev-clean
	$(BIN)/nbdev_export
	@touch $<

# Without the check, nbdev would try to install Quarto with sudo. One worker does less than half the work of two.
docs: $(VENV)/.installed
	@command -v quarto >/dev/null || { echo "make docs needs Quarto on the path: install it from quarto.org or conda-forge"; exit 2; }
	$(BIN)/nbdev-docs --n-workers 1
	@echo "To read it: python3 -m http.server --bind 127.0.0.1 --directory _docs"
