PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install neural test lint bench

run: .venv/.app  ## make run ARGS="--host 0.0.0.0 --port 8080"
	@exec $(BIN)/chemtables run $(ARGS)

install: .venv/.tools

neural: .venv/.app
	$(BIN)/pip install --quiet --editable '.[neural]'

test: .venv/.tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.tools .venv/label-studio/bin/label-studio
	$(BIN)/python -m tests.benchmarks.beside_label_studio .venv/label-studio/bin/label-studio
	$(BIN)/python -m tests.benchmarks.scale

.venv/.app: pyproject.toml requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@# As pip does for a wheel. Where PYTHONDONTWRITEBYTECODE is set, every process would compile it again.
	@$(BIN)/python -m compileall -q annotation chemtables chemtables_site frontend modelling
	@touch $@

.venv/.tools: .venv/.app requirements-dev.txt requirements-hosted.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt -r requirements-hosted.txt
	@touch $@

.venv/label-studio/bin/label-studio:
	$(PYTHON) -m venv .venv/label-studio
	.venv/label-studio/bin/pip install --quiet label-studio
