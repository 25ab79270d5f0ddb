# Each target makes the environment that it needs.

PYTHON ?= python3
BIN := .venv/bin
LINKS := .lint

.PHONY: run test lint sweep mutants bench screenshot browser

run: .venv/app-installed
	$(BIN)/python cli.py serve $(ARGS)

test: .venv/dev-installed browser
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev-installed node_modules/.package-lock.json $(LINKS)/tensor_tutor
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(LINKS) && ../$(BIN)/mypy --config-file ../pyproject.toml
	cd $(LINKS) && ../$(BIN)/lint-imports --no-logo ../pyproject.toml
	npm run --silent check

# Compares every operation and layer with PyTorch on all of its samples. `make test` runs a part.
sweep: .venv/dev-installed
	$(BIN)/python -m tests.support.opinfo $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.support.module_samples)
	$(BIN)/python -m tests.support.shapes_only $(ARGS)

# Verifies the whole course, with every mutant of every solution. `make test` runs a part.
mutants: .venv/app-installed
	$(BIN)/python cli.py course verify $(ARGS)

# Measures the speed targets: all of them, or those named, as in `make bench ARGS="cold hall"`.
bench: .venv/dev-installed .venv-peers/installed browser
	$(BIN)/python -m benchmarks $(ARGS)

# Remakes the README's picture.
screenshot: .venv/dev-installed browser
	$(BIN)/python -m tests.support.screenshot docs/screenshot.png

# The system's Chromium if there is one, else Playwright's. Outside CI, tests skip without it.
browser: .venv/dev-installed
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium || test -z "$$CI"

# mypy and import-linter name a package after its folder, so they see the source through links.
$(LINKS)/tensor_tutor:
	mkdir -p $@
	ln -s ../benchmarks $(LINKS)/
	ln -s $(addprefix ../../,__init__.py app.py cli.py hosts lessons tutor visual) $@/

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: name it with make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@ .venv/app-installed

.venv-peers/installed: benchmarks/peers.txt | $(BIN)/python
	$(BIN)/python -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet -r benchmarks/peers.txt
	@touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
