PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Tests run side by side. Threads that wait by spinning would then slow each other a hundredfold.
PYTEST := OMP_NUM_THREADS=1 OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest -n auto --maxprocesses 4

.PHONY: demo test stress slurm conda benchmarks lint install lock

demo: $(READY)
	$(BIN)/snakemake --cores all --quiet rules

test: $(READY)
	$(PYTEST) --dist loadfile

stress: $(READY)
	$(PYTEST) -m stress tests/workflow

# The demo again, through a Slurm on this machine (as root) and in the conda environments.
slurm: demo
	tests/platforms/cluster.sh $(BIN)/pytest -m slurm tests/platforms

conda: demo
	$(BIN)/pytest -m conda tests/platforms

# make benchmarks MANIFEST=ravdess.csv [NKULULEKO=its/bin/python] [ONLY="encoders light"]
benchmarks: $(READY)
	$(BIN)/python benchmarks/everything.py $(MANIFEST) $(addprefix --nkululeko=,$(NKULULEKO)) \
		$(if $(ONLY),--only $(ONLY))

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

install: $(READY)

# Keeps the locked versions where pyproject.toml allows them; delete the file to upgrade them all.
lock:
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.15 \
		--quiet --no-header --no-annotate --output-file requirements.lock

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("voicevote needs Python 3.15 or newer: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "$$(grep '^uv==' requirements.lock)"
	$(BIN)/uv pip sync --python $(BIN)/python --compile-bytecode requirements.lock
	$(BIN)/uv pip install --python $(BIN)/python --no-deps --editable .
	touch $@
