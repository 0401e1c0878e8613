PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES ?= examples

.PHONY: demo test lint test-semantic docs

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/pip install -q -e '.[$*]'
	touch $@

# The demo keeps its vault and its settings in one folder, and starts afresh each time.
demo: export XDG_CONFIG_HOME = $(abspath .demo)/config
demo: $(VENV)/installed
	rm -rf .demo
	$(BIN)/wiki init .demo/vault --source '$(SOURCES)'
	$(BIN)/wiki --vault .demo/vault up --yes
	@echo; cat .demo/vault/_system/inbox.md; echo
	$(BIN)/wiki --vault .demo/vault search '$(or $(QUERY),database 数据库)'

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto -m 'not semantic'

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

test-semantic: $(VENV)/installed-dev $(VENV)/installed-semantic
	$(BIN)/pytest -q -m semantic

docs: $(VENV)/installed-dev
	$(BIN)/python tests/reference.py > docs/commands.md
