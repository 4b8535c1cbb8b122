PYTHON ?= python3
# The speech corpus, for `make model`. Tests and benchmarks use it if it is there.
CORPUS ?= ../shared/corpus
export CORPUS

BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
NATIVE := $(wildcard csrc/*.[ch] csrc/*/*.[ch] csrc/*/*/*.h pygrapheme/native/*.[ch]) pygrapheme/native/build.py
C_FILES := $(shell find csrc examples firmware_sim pygrapheme tests -name '*.[ch]')

.PHONY: demo test lint firmware budget bench model towns

demo: .venv/base
	@echo 'This clip is synthesised speech: "Bad Tölz".'
	$(BIN)/pygrapheme recognize models/de-demo-synthesised.flac

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	clang-format --dry-run --Werror $(C_FILES)
	clang-tidy --quiet $(wildcard csrc/*.c csrc/*/*.c pygrapheme/native/*.c) examples/*.c -- \
		-std=c99 -Wall -Wextra -Wconversion -pedantic -Icsrc -Icsrc/include
	$(BIN)/python -m firmware_sim.misra

firmware: .venv/base
	@$(MAKE) --no-print-directory -j2 -C firmware_sim

budget: firmware .venv/dev
	$(BIN)/python -m firmware_sim.budget

BENCHMARKS := speed lists precision recordings rejection typewriter mapper classic phrases two_pass \
	words reading spelling dialogues interfaces limits soak whisper

# About half an hour. It needs espeak-ng.
bench: .venv/bench
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

# Takes hours, and goes on where it was stopped. It needs espeak-ng and npm.
model: .venv/recipes
	@test -d $(CORPUS)/de || { echo "There is no corpus in $(CORPUS); set CORPUS." >&2; exit 1; }
	mkdir -p build/kokoro && ln -sfn $(abspath $(CORPUS)) build/corpus
	cd build/kokoro && test -d package || tar xzf $$(npm pack --silent kokoro-js@1.2.1)
	for language in de en; do \
		PYTHON=$(BIN)/python models/recipes/$$language/speech.sh && \
		$(BIN)/pygrapheme train models/recipes/$$language/recipe.toml \
			-o build/$$language/$$language.model --work build/$$language/work || exit; \
	done
	@echo "If one wins on dev, copy build/LANGUAGE/LANGUAGE.model to models/, and" \
		"build/LANGUAGE/work/weights.npz to models/recipes/LANGUAGE/."

towns: .venv/recipes
	$(BIN)/python models/recipes/de/towns.py models/de-towns.tsv
	$(BIN)/pygrapheme compile models/de-towns.tsv
	$(BIN)/python -m models.recipes.de.letters

.venv/base: pyproject.toml setup.py $(NATIVE)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/dev .venv/bench .venv/recipes: .venv/%: pyproject.toml constraints.txt | .venv/base
	$(INSTALL) --editable '.[$*]'
	@touch $@
