PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES ?= examples
QMD ?= qmd
UV ?= uv

.PHONY: demo test lint test-semantic test-agents lock docs messages bench bench-scale bench-retrieval

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/pip install -q -c constraints.txt -e '.[$*]'
	touch $@

# Keeps the locked versions that still fit; OPTIONS=--upgrade takes the newest. The `semantic` extra is not locked.
lock:
	$(UV) pip compile -q pyproject.toml --universal --python-version 3.11 --extra dev --extra documents \
		--extra model --no-annotate --custom-compile-command 'make lock' -o constraints.txt $(OPTIONS)

# The demo keeps its vault and its settings in one folder, and starts afresh each time. Only .demo/wiki
# finds both, so the advice to run a bare `wiki` is replaced.
demo: $(VENV)/installed
	rm -rf .demo
	@mkdir .demo && printf '#!/bin/sh\nXDG_CONFIG_HOME="%s/config" WIKI_VAULT="%s/vault" exec "%s" "$$@"\n' \
		'$(abspath .demo)' '$(abspath .demo)' '$(abspath $(BIN))/wiki' > .demo/wiki && chmod +x .demo/wiki
	.demo/wiki init --source '$(SOURCES)' > .demo/output
	.demo/wiki up --yes >> .demo/output
	@grep -v -e '^Next: ' -e '^下一步' .demo/output
	@echo; cat .demo/vault/_system/inbox.md; echo
	.demo/wiki ask --budget 300 '$(or $(QUERY),why does orders store money as cents)'
	@echo; echo 'Next: .demo/wiki serve, or .demo/wiki with any other command.'

test: $(VENV)/installed-dev $(VENV)/installed-documents
	$(BIN)/pytest -q -n auto -m 'not semantic'

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

test-semantic: $(VENV)/installed-dev $(VENV)/installed-semantic
	$(BIN)/pytest -q -m semantic

AGENTS := $(VENV)/agents

$(AGENTS)/installed: tests/real_agents/package.json
	mkdir -p $(AGENTS) && cp $< $(AGENTS)
	npm install --prefix $(AGENTS) --no-audit --no-fund
	touch $@

# The real Claude Code, Codex and Gemini CLI, in a network of loopback alone: see docs/agents.md.
test-agents: export AGENT_PROGRAMS = $(abspath $(AGENTS))/node_modules/.bin
test-agents: $(VENV)/installed-dev $(AGENTS)/installed
	unshare --map-root-user --net sh -c 'ip link set lo up && $(BIN)/pytest -q tests/real_agents $(OPTIONS)'

docs: $(VENV)/installed-dev
	$(BIN)/python tests/reference.py > docs/commands.md

# Adds new texts to the Chinese catalogue, drops unused ones, and lists those to translate.
messages: $(VENV)/installed
	$(BIN)/python tests/catalogue.py

# The benchmarks' data is not part of the project: see docs/speed.md and docs/retrieval.md.
needed = '$(or $($(1)),$(error Give $(1)=PATH, $(2)))'
# ARCHIVE is a tar archive of the Obsidian help vault, and PROJECTS lists tar archives of projects. Either will do.
SPEED_DATA = $(if $(ARCHIVE)$(PROJECTS),,$(error Give ARCHIVE=PATH, PROJECTS='PATH...' or both (see docs/speed.md)))\
	$(if $(ARCHIVE),'$(ARCHIVE)') $(if $(PROJECTS),--sources $(PROJECTS))

bench: $(VENV)/installed
	$(BIN)/python benchmarks/speed.py $(SPEED_DATA) --qmd '$(QMD)' $(OPTIONS)

bench-scale: $(VENV)/installed
	$(BIN)/python benchmarks/scaling.py $(SPEED_DATA) $(OPTIONS)

# With QMD= it scores wiki alone.
bench-retrieval: $(VENV)/installed
	$(BIN)/python benchmarks/retrieval.py $(call needed,SETS,a folder of judged sets (see docs/retrieval.md)) \
		$(if $(QMD),--qmd '$(QMD)') $(OPTIONS)
