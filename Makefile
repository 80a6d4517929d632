define USAGE
make demo                    read an example device page and publish its values, on this machine
make run CONFIG=config.json  run the gateway on this machine
make flash CONFIG=config.json [BOARD=RPI_PICO_W] [PORT=/dev/ttyACM0]
                             put the gateway on a board
make install [BOARD=...] [PORT=...]
                             put only the library on a board
make logs [PORT=...]         show a board's console
make firmware BOARD=RPI_PICO_W MICROPYTHON_DIR=../micropython
                             build MicroPython with the library and the gateway frozen in
make build [BOARD=...]       compile into build/BOARD/, for every board unless one is named

make test [PYTEST_ARGS=...]  test on CPython and on the MicroPython unix port
make test-slow               the same, for the tests that are marked as slow
make test-boards             run what is flashed on the boards' processors, emulated
make test-ha                 test with the real Home Assistant, which takes 1 GB
make test-browser            test `htmlparse pick` in Chromium
make test-end-to-end         go from the wheel, by clicks and an emulated Pico W, to Mosquitto
make test-arm                test the .mpy files on 32-bit ARM MicroPython, and on unix 1.28
make lint                    ruff, mypy, and a check for what the oldest firmware lacks
make bench [BENCH_ARGS=-h]   measure speed, heap and size
make emulate EMULATE=-h      try this checkout on an emulated board
make soak [SOAK_ARGS=...]    poll 10,000 times with faults mixed in
make fuzz [FUZZ_SECONDS=60]  run each fuzzer for that long
make generate                write the packed tables anew
make runtimes                install every interpreter that the tests can use
make clean                   remove build/ and .tools/

What a target needs is installed into .tools/ on first use. MICROPYTHON=... names a unix port of
your own, on which `make run` then runs the gateway.
endef

TOOLS := .tools
BIN := $(TOOLS)/venv/bin
PYTHON := $(BIN)/python
PIP_INSTALL := $(PYTHON) -m pip install --quiet --disable-pip-version-check
PYTEST := $(PYTHON) -m pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal
WITH_SOURCES := PYTHONPATH=lib:firmware:tools:tests/support
HTMLPARSE := $(WITH_SOURCES) exec $(PYTHON) -m htmlparse_cli
FUZZ_SECONDS := 60
# These need large installations, so each has a target of its own.
SKIP_HEAVY := --ignore=tests/boards --ignore=tests/home_assistant --ignore=tests/browser \
	--ignore=tests/end_to_end

# A mark is written once its installation is whole, so one that was interrupted starts again.
VENV := $(TOOLS)/venv/installed
ATHERIS := $(TOOLS)/venv/installed-atheris
STUBS := $(TOOLS)/stubs/installed
UMQTT := $(TOOLS)/mpy-lib/installed
MOSQUITTO := $(TOOLS)/mosquitto/installed
OLDER_UNIX := $(TOOLS)/micropython-1.28/installed
ARM := $(TOOLS)/arm/installed
PEER := $(TOOLS)/peer/installed
HOME_ASSISTANT := $(TOOLS)/home-assistant/installed
PLAYWRIGHT := $(TOOLS)/venv/installed-playwright
OWN_CHROMIUM := $(if $(CHROMIUM),,$(TOOLS)/chromium/installed)
ifndef MICROPYTHON
MICROPYTHON := $(CURDIR)/$(TOOLS)/micropython/bin/micropython
UNIX := $(TOOLS)/micropython/installed
export MICROPYTHON
endif
GATEWAY := $(VENV) $(UNIX) $(MOSQUITTO)

.PHONY: help demo run flash install logs firmware build test test-slow test-boards test-ha test-browser test-end-to-end test-arm lint bench emulate soak fuzz generate runtimes clean

help:
	@: $(info $(USAGE))

demo: $(GATEWAY)
	@$(WITH_SOURCES) $(PYTHON) examples/demo.py

# BOARD, CONFIG and the like reach the shell as variables, so that a path may hold any character.
run: $(VENV) $(if $(UNIX),,$(UMQTT))
	@test -n "$$CONFIG" || { echo "Name the config: make run CONFIG=config.json" >&2; exit 2; }
ifdef UNIX
	@$(HTMLPARSE) run "$$CONFIG"
else
	@MICROPYPATH=lib:firmware:.frozen:$(TOOLS)/mpy-lib "$$MICROPYTHON" firmware/main.py "$$CONFIG"
endif

flash: $(VENV)
	@test -n "$$CONFIG" || { echo "Name the config: make flash CONFIG=config.json" >&2; exit 2; }
	@$(HTMLPARSE) flash "$$CONFIG" --board="$$BOARD" --port="$$PORT"

install: $(VENV)
	@$(HTMLPARSE) install --board="$$BOARD" --port="$$PORT"

logs: $(VENV)
	@$(HTMLPARSE) logs --port="$$PORT"

firmware: $(VENV)
	@$(WITH_SOURCES) $(PYTHON) tools/firmware.py --board="$$BOARD" --micropython-dir="$$MICROPYTHON_DIR"

build: $(VENV)
	@$(WITH_SOURCES) $(PYTHON) tools/build.py --url="$$URL" $${BOARD:+"$$BOARD"}

# Many of these wait for a server, so one more than there are cores keeps those busy.
test test-slow: export PYTEST_XDIST_AUTO_NUM_WORKERS = $(shell echo $$(($$(nproc) + 1)))

test: $(GATEWAY)
	$(PYTEST) $(SKIP_HEAVY) -m "not slow" $(PYTEST_ARGS)

test-slow: $(GATEWAY) $(UMQTT)
	$(PYTEST) $(SKIP_HEAVY) -m slow $(PYTEST_ARGS)

test-boards: $(GATEWAY) $(ARM) $(UMQTT)
	$(WITH_SOURCES) $(PYTHON) -m emulators install
	$(PYTEST) tests/boards $(PYTEST_ARGS)

test-ha: $(GATEWAY) $(HOME_ASSISTANT)
	$(PYTHON) tools/loopback_only.py $(PYTEST) tests/home_assistant $(PYTEST_ARGS)

# CHROMIUM=... names a browser of your own.
test-browser: $(GATEWAY) $(PLAYWRIGHT) $(OWN_CHROMIUM)
	$(PYTEST) tests/browser $(PYTEST_ARGS)

test-end-to-end: $(GATEWAY) $(PLAYWRIGHT) $(OWN_CHROMIUM)
	$(WITH_SOURCES) $(PYTHON) -m emulators install
	$(PYTHON) -m pytest tests/end_to_end $(PYTEST_ARGS)

test-arm: $(GATEWAY) runtimes
	RUNTIMES="arm mpy-1.28" $(PYTEST) $(SKIP_HEAVY) -m runtimes $(PYTEST_ARGS)

# Code for boards is checked against MicroPython's stubs, and the rest against CPython's. The command
# is checked again, against what the oldest Python has on Windows.
STAND_INS = $(shell find lib firmware -name _cpython.py -o -name _standin.py)
DESKTOP_EXAMPLES = $(wildcard examples/demo*.py)
BOARD_EXAMPLES = $(filter-out $(DESKTOP_EXAMPLES),$(shell find examples -name '*.py'))

lint: $(VENV) $(STUBS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(WITH_SOURCES) $(PYTHON) -m old_firmware $(BOARD_EXAMPLES)
	MYPYPATH=$(TOOLS)/stubs $(BIN)/mypy --custom-typeshed-dir=$(TOOLS)/stubs --no-site-packages \
		--cache-dir=.mypy_cache/boards --exclude='/(_cpython|_standin|manifest)\.py' \
		lib firmware tools/probes $(BOARD_EXAMPLES)
	$(BIN)/mypy --exclude='tools/probes/|/manifest\.py' tools $(STAND_INS) $(DESKTOP_EXAMPLES)
	$(BIN)/mypy --platform=win32 --python-version=3.10 --cache-dir=.mypy_cache/windows \
		tools/htmlparse_cli $(STAND_INS)

# These two cannot be had on every machine. The benchmark says what it left out.
bench: $(GATEWAY)
	-@$(MAKE) --silent --keep-going $(ARM) $(PEER)
	@$(WITH_SOURCES) $(PYTHON) -m bench $(BENCH_ARGS)

emulate: $(GATEWAY)
	@$(WITH_SOURCES) $(PYTHON) -m emulators $(EMULATE)

soak: $(GATEWAY) $(ARM)
	$(WITH_SOURCES) $(PYTHON) tests/support/soak.py $(SOAK_ARGS)

# Each fuzzer keeps its corpus in build/fuzz/NAME/, and leaves an input that fails beside that folder.
fuzz: export HTMLPARSE_CHECK_POINTERS = 1
fuzz: $(ATHERIS) $(UNIX)
	@set -e; for fuzzer in tests/fuzz/fuzz_*.py; do \
		corpus=build/fuzz/$$(basename $$fuzzer .py); \
		mkdir -p $$corpus; \
		echo $$fuzzer; \
		$(WITH_SOURCES) $(PYTHON) $$fuzzer $$corpus -artifact_prefix=$$corpus- \
			-max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_final_stats=1; \
	done

generate: $(VENV)
	$(WITH_SOURCES) $(PYTHON) tools/generate.py

runtimes: $(UNIX) $(OLDER_UNIX) $(ARM) $(UMQTT)

clean:
	rm -rf build $(TOOLS)

$(VENV): requirements-dev.txt
	@echo "Installing the Python tools into $(@D)" >&2
	@python3 -m venv $(@D)
	@$(PIP_INSTALL) -r requirements-dev.txt >&2
	@touch $@

$(ATHERIS): $(VENV)
	@$(PIP_INSTALL) "atheris>=2.3,<4"
	@touch $@

$(PLAYWRIGHT): $(VENV)
	@$(PIP_INSTALL) "playwright>=1.50,<2"
	@touch $@

$(HOME_ASSISTANT): tests/home_assistant/requirements.txt | $(VENV)
	@echo "Installing $(@D)" >&2
	@$(PYTHON) tools/conda_install.py $(@D) python=3.14 pip
	@$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

# The ESP32's stubs hold all that the project uses of the other ports.
$(STUBS): | $(VENV)
	@$(PIP_INSTALL) --upgrade --target=$(@D) \
		micropython-esp32-stubs==1.29.0.post1 micropython-stdlib-stubs==1.29.0.post2
	@touch $@

$(TOOLS)/micropython/installed: INSTALL = conda_install.py $(@D) micropython=1.29
$(OLDER_UNIX): INSTALL = conda_install.py $(@D) micropython=1.28
$(MOSQUITTO): INSTALL = conda_install.py $(@D) mosquitto=2
$(UMQTT): INSTALL = umqtt_install.py $(@D)
$(ARM): INSTALL = arm_install.py $(@D)
$(PEER): INSTALL = peer_install.py $(@D)
$(TOOLS)/chromium/installed: INSTALL = chromium_install.py $(@D)

$(TOOLS)/micropython/installed $(OLDER_UNIX) $(MOSQUITTO) $(UMQTT) $(ARM) $(PEER) $(TOOLS)/chromium/installed: | $(VENV)
	@echo "Installing $(@D)" >&2
	@$(PYTHON) tools/$(INSTALL)
	@touch $@
