PYTHON ?= python3
BIN := .venv/bin
# A strict editable install lets mypy see every folder. It must be redone to pick up new files.
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --config-settings editable_mode=strict -e

# The tests start many processes, which would each compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lean

demo: $(BIN)/pip
	$(INSTALL) .
	mkdir -p demo
	$(BIN)/minesmith reduce count examples/majority.bench -o demo/majority.mine
	$(BIN)/minesmith verify demo/majority.mine --against examples/majority.bench
	$(BIN)/minesmith solve demo/majority.mine
	$(BIN)/minesmith draw demo/majority.mine --circuit -o demo/majority.svg
	$(BIN)/minesmith draw demo/majority.mine -o demo/majority.html

test: $(BIN)/pip
	$(INSTALL) '.[test]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p minesmith
	$(BIN)/pytest -q -n auto --durations 5

lean: $(BIN)/pip
	$(INSTALL) '.[test]'
	tools/with_lean.sh $(BIN)/pytest -q --durations 5 tests/lean/kernel_checks.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv
