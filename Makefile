PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test test-transformer test-llm test-tags test-windows lint docs benchmark simulate abstention reports

run: .venv/base.installed
	$(BIN)/tbench run --classifier markov

test: .venv/test,dask,llm.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# It has an environment of its own, so that the other targets stay free of PyTorch. TORCH may name a build.
test-transformer: .venv/base.installed
	$(PYTHON) -m venv .venv/transformer
	.venv/transformer/bin/pip install --quiet $(TORCH) --editable '.[test,embeddings,transformer]'
	.venv/transformer/bin/pytest tests/classifiers/test_transformer.py

# It starts a real chat server on loopback, which needs PyTorch too, and downloads a small model.
test-llm: .venv/base.installed
	$(PYTHON) -m venv .venv/transformer
	.venv/transformer/bin/pip install --quiet $(TORCH) --editable '.[test,llm,transformer]' 'transformers[serving]'
	TBENCH_TEST_SERVER=1 .venv/transformer/bin/pytest tests/classifiers/test_llm_server.py

# The other tests of tags use a stand-in for spaCy.
test-tags: .venv/test.installed .venv/tagger.installed
	$(BIN)/pytest tests/classifiers/test_spacy.py

# WINDOWS_PYTHON is the python.exe of a CPython for 64-bit Windows, of the same minor version as PYTHON. Wine's own C
# library is too incomplete for NumPy, so it is told to take the ucrtbase.dll that lies beside python.exe.
WINE ?= wine
WINDOWS = $(CURDIR)/.venv/windows
PIP_FOR_WINDOWS = $(PYTHON) -m pip install --quiet --upgrade --no-compile --platform win_amd64 --only-binary :all: \
	--target "$(WINDOWS)/packages"
test-windows: export WINEPREFIX = $(WINDOWS)/wine
test-windows: export WINEDEBUG = -all
test-windows: export WINEDLLOVERRIDES = ucrtbase=n,b
test-windows: export PYTHONDONTWRITEBYTECODE =
test-windows: .venv/windows/packages.installed
	$(if $(WINDOWS_PYTHON),,$(error Run: make test-windows WINDOWS_PYTHON=FOLDER/python.exe))
	$(PIP_FOR_WINDOWS) --no-deps .
	$(WINE) winecfg -v win10
	mkdir -p "$(WINDOWS)/drive/read-only" && chmod a-w "$(WINDOWS)/drive/read-only"
	ln -sfn "$(WINDOWS)/drive" "$(WINEPREFIX)/dosdevices/d:"
	PYTHONPATH="Z:$(WINDOWS)/packages" TBENCH_TEST_DRIVE=D:/ \
		$(WINE) "$(WINDOWS_PYTHON)" -P -m pytest tests/windows $(OPTIONS)

lint: .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/docs.installed
	$(BIN)/mkdocs build

benchmark: .venv/test,dask,llm.installed
	$(BIN)/pytest tests/benchmarks $(OPTIONS)

simulate: .venv/base.installed
	$(BIN)/python scripts/simulate.py

abstention: .venv/base.installed
	$(BIN)/python scripts/abstention.py

reports: .venv/embeddings.installed .venv/tagger.installed
	$(BIN)/python scripts/regenerate.py $(OPTIONS)
	$(BIN)/python scripts/catalogue.py
	$(BIN)/python scripts/pictures.py

.venv/base.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tagger.installed: .venv/pos.installed
	$(BIN)/pip show --quiet en_core_web_sm || $(BIN)/python -m spacy download en_core_web_sm
	touch $@

# pip judges what a package needs by this system, so colorama and tzdata, which only Windows needs, are named.
.venv/windows/packages.installed: pyproject.toml
	$(PIP_FOR_WINDOWS) '.[llm]' colorama hypothesis pytest tzdata
	touch $@

.venv/%.installed: .venv/base.installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
