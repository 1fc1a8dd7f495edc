# Each target does all the set-up that it needs, in .venv and build/.

PYTHON ?= python3
VENV ?= .venv
FILE ?= examples/hello.sml

.PHONY: build run test lint wheel clean

# Set-up reports on standard error, so that `make run` prints only what the program does.
build: $(VENV)/installed-dev
	@$(VENV)/bin/python -m gvm.buildglue >&2

run: build
	@$(VENV)/bin/python -m gvm run "$(FILE)" $(ARGS)

test: build
	$(VENV)/bin/python -m pytest $(ARGS)

# From the root, mypy would take gc/ for Python's built-in module of that name.
lint: export PATH := $(abspath $(VENV))/bin:$(PATH)
lint: $(VENV)/installed-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	find backends examples ffi frontend gc runtime vm -name '*.pyx' -o -name '*.pxd' | xargs cython-lint
	$(VENV)/bin/python -m gvm.buildglue tree
	cd build/tree && mypy --config-file ../../pyproject.toml gvm setup.py

# Repairing gives the wheel the oldest system's tag that its binaries allow.
REPAIR = $(if $(filter Darwin,$(shell uname)),delocate-wheel,auditwheel repair)
wheel: export PATH := $(abspath $(VENV))/bin:$(PATH)
wheel: build $(VENV)/installed-wheel
	rm -rf build/wheel
	$(VENV)/bin/python -m build --quiet --wheel --no-isolation --outdir build/wheel
	$(VENV)/bin/$(REPAIR) --wheel-dir dist build/wheel/*.whl

clean:
	rm -rf build dist *.egg-info

$(VENV)/installed-lint $(VENV)/installed-wheel: $(VENV)/installed-%: $(VENV)/installed-dev
	$(VENV)/bin/python -m pip install --quiet -e '.[$*]'
	@touch $@

$(VENV)/installed-dev: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gvm needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "gvm: installing into $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(VENV)/bin/python -m pip install --quiet -e '.[dev]' >&2
	@touch $@
