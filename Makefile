# Each target makes the environment that it needs.

PYTHON ?= python3
BIN := .venv/bin
LINKS := .lint
WINE_TESTS ?= tests/terminal --ignore tests/terminal/test_installed.py \
	tests/homework/test_grading.py tests/homework/test_outputs.py \
	tests/runner/test_programs.py tests/runner/test_lifecycle.py tests/runner/test_stopping.py
VERSION_TESTS ?= tests/notebook tests/runner/test_living_process.py tests/activities tests/store \
	tests/source tests/terminal/test_commands.py tests/homework/test_grading.py \
	tests/homework/test_rosters.py tests/visual/test_stage_browser.py tests/app/test_server.py
TEST_TOOLS := axe-playwright-python hypothesis jupyterlab nbclient playwright psycopg[binary] pytest

# The tests start hundreds of Pythons, and each would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-portable test-versions test-lowest test-newest test-wine test-browsers lint \
	lint-python lint-browser sweep site-sweep mutants bench screenshot browser

run: .venv/app-installed
	$(BIN)/python cli.py serve $(ARGS)

# These tests can make do with Chromium's headless shell.
test: .venv/dev-installed $(if $(shell command -v chromium-headless-shell),,browser)
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# The back ends' tests on the workers that Windows, macOS and GPUs use. Each run loads PyTorch anew.
test-portable: .venv/dev-installed
	TENSOR_TUTOR_WORKER=portable $(BIN)/python -m pytest -n auto --maxprocesses 4 \
		tests/runner/test_backends.py tests/trace $(ARGS)

# The notebook's tests, and some for each dependency, on the oldest versions allowed and the newest.
test-versions: test-lowest test-newest

test-lowest test-newest: test-%: .venv-%/installed browser
	.venv-$*/bin/python -m pytest -p no:cacheprovider $(VERSION_TESTS) $(ARGS)

# The commands' and the workers' tests, on Windows' Python and PyTorch under Wine.
test-wine: .venv-wine/installed
	tests/wine/python.sh .venv-wine -m pytest -p no:cacheprovider $(WINE_TESTS) $(ARGS)

# The main pages in the system's Firefox and WebKit. It needs geckodriver, and Debian's firefox-esr,
# webkit2gtk-driver and xvfb.
test-browsers: .venv/dev-installed
	xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" \
		$(BIN)/python -m pytest tests/other_browsers/*_pages.py $(ARGS)

lint: lint-python lint-browser

lint-python: .venv/dev-installed $(LINKS)/tensor_tutor
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(LINKS) && ../$(BIN)/mypy --config-file ../pyproject.toml
	cd $(LINKS) && ../$(BIN)/lint-imports --no-logo ../pyproject.toml

lint-browser: node_modules/.package-lock.json
	npm run --silent check

# Compares every operation and layer with PyTorch on all of its samples. `make test` runs a part.
sweep: .venv/dev-installed
	$(BIN)/python -m tests.support.opinfo $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.support.module_samples)
	$(BIN)/python -m tests.support.shapes_only $(ARGS)
	$(BIN)/python -m tests.support.overwriting $(ARGS)
	$(BIN)/python -m tests.support.mixed_dtypes $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.support.warning_cases)

# Compares the static site's replies with the app's, on every sample program and every exercise.
site-sweep: .venv/dev-installed browser
	$(BIN)/python -m tests.support.site_sweep $(ARGS)

# Verifies the whole course, with every mutant of every solution. `make test` runs a part.
mutants: .venv/app-installed
	$(BIN)/python cli.py course verify $(ARGS)

# Measures the speed targets: all of them, or those named, as in `make bench ARGS="cold hall"`.
bench: .venv/dev-installed .venv-peers/installed browser
	$(BIN)/python -m benchmarks $(ARGS)

# Remakes the README's pictures.
screenshot: .venv/dev-installed browser
	$(BIN)/python -m tests.support.screenshot docs/screenshot.png
	$(BIN)/python -m tests.support.notebook_screenshot docs/notebook.png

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

# Most of these packages' files are never imported, so each is compiled when it first is.
.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -r requirements-dev.txt
	@touch $@ .venv/app-installed

.venv-peers/installed: benchmarks/peers.txt | $(BIN)/python
	$(BIN)/python -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet -r benchmarks/peers.txt
	@touch $@

# conda-forge has an old PyTorch without CUDA's gigabytes. IPython is old too.
.venv-lowest/installed: requirements.txt
	test -d $(@D) || micromamba create -q -y -p $(CURDIR)/$(@D) -c conda-forge \
		python=3.11 pip 'pytorch=2.5.*=cpu_generic*'
	sed -E 's/>=([0-9.]+),.*/==\1/' requirements.txt > $(@D)/floors.txt
	$(@D)/bin/python -m pip install --quiet -r $(@D)/floors.txt $(TEST_TOOLS) \
		ipython==7.34.0 ipykernel==6.17.1
	@touch $@

.venv-newest/installed: requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --upgrade -r requirements.txt torch $(TEST_TOOLS)
	@touch $@

.venv-wine/installed: requirements.txt tests/wine/setup.sh | .venv/dev-installed
	tests/wine/setup.sh .venv-wine
	@touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
