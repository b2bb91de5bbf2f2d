PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint bench docs replication lock

run: $(READY)
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto --dist loadgroup $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --quiet tests/workflow/test_lint.py

bench: $(READY)
	$(BIN)/python benchmarks/speed.py $(ARGS)

docs: $(READY)
	$(BIN)/python docs/generate.py

replication: $(READY)
	$(BIN)/snakemake all replication --snakefile replication/Snakefile --cores $(CORES) $(ARGS)
	test -f results/replication/replication.md  # a dry run writes none
	rm -rf docs/figures/replication
	cp -r results/replication/. docs/

lock: $(READY)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[cluster,dev,plot]'
	touch $@
