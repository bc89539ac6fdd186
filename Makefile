PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

# llama.cpp compiles for some minutes; leave out the parts that axy does not use.
export CMAKE_ARGS += -DLLAVA_BUILD=OFF

.PHONY: demo test lint bench install

# The judges work in a scratch copy, so the sample's own verdicts stay as they are. tiny shows that
# llama.cpp runs. The house judge never meets the peacock, which is fluent and often wrong.
demo: $(INSTALLED)
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(BIN)/axy init "$$scratch/sample" --sample && \
	$(BIN)/axy -C "$$scratch/sample" score --judge tiny --limit 10 && \
	$(BIN)/axy -C "$$scratch/sample" fit --name house --without peacock-2 && \
	$(BIN)/axy -C "$$scratch/sample" score --judge house && \
	$(BIN)/axy -C "$$scratch/sample" board --judge house --beside first-coder --view all
	$(BIN)/axy build
	$(BIN)/axy verify public
	@echo "Open public/index.html in a browser."

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --constraint constraints.txt --editable ".[local,dev]"
	touch $@
