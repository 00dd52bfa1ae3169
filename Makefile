PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
BENCHMARKS ?= startup archives tables validating awkward importing library viewing site pages repairs keystrokes matches levels reviews review_marks homework lone_crossing ratings refereeing

# The modules that Cython compiles. A stale build would hide an edit to them.
TYPES = $(shell find src -name '*.pxd')
BUILT_FROM = pyproject.toml setup.py $(TYPES) $(TYPES:.pxd=.py)

# Where Node is absent, the site's tests and benchmark say so and are skipped.
FOR_THE_SITE = $(if $(shell command -v npm),node_modules/.installed)

UNCOMPILED_TESTS = rules checking notation formats/test_json.py test_conformance.py

.PHONY: site serve demo test test-uncompiled lint bench samples docs terminals weights fuzz

demo: $(VENV)/.product
	$(BIN)/starnote validate samples/*.txt
	$(BIN)/starnote validate samples/broken/cannot-hop.txt; test $$? = 1
	$(BIN)/starnote convert samples/annotated.txt --output $(VENV)/annotated.json
	@echo "To step through the game below: $(BIN)/starnote view samples/annotated.txt"
	$(BIN)/starnote show samples/annotated.txt --move 19

# The site needs Node and nothing else: its Python is Pyodide's.
site: node_modules/.installed
	rm -rf build/site
	mkdir -p build/site
	node viewer/starnotation_viewer/site/build.mjs build/site
	chmod -R go-w build/site

serve: site
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory build/site 8000

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

test: $(VENV)/.test $(FOR_THE_SITE)
	$(BIN)/pytest --numprocesses auto

# The rules and the notation again, on a copy of the library without its compiled modules.
test-uncompiled: $(VENV)/.test
	rm -rf build/uncompiled
	mkdir -p build/uncompiled
	cp -R src/starnotation build/uncompiled
	cp -R grammar build/uncompiled/starnotation
	find build/uncompiled -name '*.so' -delete
	PYTHONPATH=$(CURDIR)/build/uncompiled STARNOTATION_EXPECT=uncompiled $(BIN)/pytest \
		--numprocesses auto $(UNCOMPILED_TESTS:%=tests/%)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src viewer grammar
	$(BIN)/lint-imports --no-cache

# Ten minutes each of the readers and the public calls, on a build with every index checked.
SANITIZERS = -fsanitize=address,bounds -fno-sanitize-recover=all
FUZZ = PYTHONPATH=build/fuzz/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$$(cc -print-file-name=libasan.so) $$(cc -print-file-name=libstdc++.so)" \
	$(BIN)/python tests/fuzz_compiled.py
fuzz: $(VENV)/.product
	rm -rf build/fuzz
	mkdir -p build/fuzz/source
	git ls-files -z | xargs -0 cp --parents -t build/fuzz/source
	STARNOTATION_CHECKED=1 CFLAGS="$(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
		$(BIN)/python -m pip install --quiet --no-deps --target build/fuzz/lib build/fuzz/source
	$(FUZZ) readers 600 & readers=$$!; $(FUZZ) calls 600 && wait $$readers

bench: $(VENV)/.bench $(FOR_THE_SITE)
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

docs: $(VENV)/.product
	$(BIN)/python -m docs.make_docs
	$(BIN)/python -m docs.make_schemas

terminals: $(VENV)/.product
	$(BIN)/python -m grammar.make_terminals

weights: $(VENV)/.product
	$(BIN)/python -m training.fit_weights
	$(BIN)/python -m training.fit_chances

samples: $(VENV)/.product
	$(BIN)/python -m samples.make_samples

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: $(BUILT_FROM) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# One stamp for each extra in pyproject.toml.
$(VENV)/.%: $(BUILT_FROM) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
