# Everything that these targets need is installed into .tools/ on first use.
TOOLS := .tools
BIN := $(TOOLS)/venv/bin
PYTHON := $(BIN)/python
VENV := $(TOOLS)/venv/installed

ifndef MICROPYTHON
MICROPYTHON := $(CURDIR)/$(TOOLS)/micropython/bin/micropython
INTERPRETER := $(MICROPYTHON)
endif
export MICROPYTHON

.PHONY: test lint clean

test: $(VENV) $(INTERPRETER)
	$(PYTHON) -m pytest $(PYTEST_ARGS)

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

clean:
	rm -rf build $(TOOLS)

$(VENV): requirements-dev.txt
	python3 -m venv $(TOOLS)/venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

$(CURDIR)/$(TOOLS)/micropython/bin/micropython: | $(VENV)
	$(PYTHON) tools/conda_install.py $(TOOLS)/micropython micropython=1.29
