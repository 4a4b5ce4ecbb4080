# Each target does its own set-up, in .venv. All that it needs is Python 3.11 or later.

PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
INSTALL = $(or $(PYTHON),$(error No Python 3.11 or later was found. Name one with PYTHON=PATH)) scripts/install.py
BIN = .venv/bin
LIGHT = .venv/.installed
SEMANTIC = .venv/.installed-semantic
DEV = .venv/.installed-dev

# The tests start many processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test test-all serve lint bench generate lock lock-neo4j
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{ printf "make %-11s %s\n", $$1, $$2 }'

demo: $(LIGHT) ## Watch a premise fall, and what falls with it
	$(BIN)/beliefgraph demo $(ARGS)

test: $(DEV) $(SEMANTIC) ## Run the tests, on a real Neo4j, real models and a real browser
	$(BIN)/python scripts/install_browser.py
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-all: ## Run those, and the slow tests of size, crashes, leaks and limits
	$(MAKE) test ARGS='-m "" $(ARGS)'

serve: $(SEMANTIC) ## Run the server, with the careful judge
	$(BIN)/beliefgraph serve $(ARGS)

lint: $(DEV) $(SEMANTIC) ## Check style, format and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(DEV) $(SEMANTIC) ## Time the engine beside bare Cypher and peers, and rewrite docs/measurements.md
	$(BIN)/python -m benchmarks.speed $(or $(ARGS),--docs docs)
	$(BIN)/python -m benchmarks.disputes

generate: $(DEV) ## Rewrite graphql/schema.graphql and the generated pages of docs/
	$(BIN)/python scripts/generate_docs.py
	$(BIN)/python scripts/generate_cli_docs.py
	$(BIN)/python -c "from beliefgraph.server.schema import schema; print(schema)" > graphql/schema.graphql

lock: | $(BIN)/uv ## Pin the dependencies in constraints.txt; ARGS=--upgrade moves the pins
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' --quiet -o constraints.txt $(ARGS)

lock-neo4j: $(LIGHT) ## Pin the jars of the managed Neo4j (needs Maven)
	$(BIN)/python scripts/lock_neo4j.py

$(BIN)/uv:
	$(INSTALL)

$(LIGHT): pyproject.toml constraints.txt
	$(INSTALL)
	@touch $@

.venv/.installed-%: pyproject.toml constraints.txt
	$(INSTALL) $*
	@touch $@
