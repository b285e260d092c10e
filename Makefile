# Short cuts over CMake. Each target first installs any system package that is missing.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 5
PACKAGES = build parts
MAKEFLAGS += --no-print-directory

.PHONY: all configure demo test test-drivers test-debian13 test-load test-python test-windows fuzz bench install lint abi-check abi-baseline reference format clean

all: configure
	cmake --build $(BUILD) -j $(JOBS)

configure:
	@scripts/setup $(PACKAGES)
	cmake -B $(BUILD) -DCMAKE_EXPORT_COMPILE_COMMANDS=ON $(CMAKE_FLAGS) --log-level=NOTICE

demo: PACKAGES = build
demo: configure
	cmake --build $(BUILD) -j $(JOBS) --target example_saxpy
	cd $(BUILD)/examples && ./saxpy

test: all
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error -LE 'long|slow' $(CTEST_FLAGS)
	@scripts/count-tests $(BUILD)

test-drivers:
	BUILD=$(BUILD) scripts/test-drivers $(DRIVERS)

test-debian13:
	scripts/test-debian13 $(DRIVERS)

test-load: all
	LOAD_SECONDS=600 $(BUILD)/tests/faults/faults_load

test-python:
	@scripts/setup $(PACKAGES) python
	scripts/test-python $(PYTEST_FLAGS)

test-windows:
	scripts/test-windows

# The fuzzers need every object compiled for coverage, so they have a build of their own.
fuzz:
	@scripts/setup $(PACKAGES) ci
	CC=clang CXX=clang++ cmake -B build-fuzz -DOCLET_FUZZ=ON -DOCLET_SANITIZE=fuzzer-no-link,address,undefined --log-level=NOTICE
	cmake --build build-fuzz -j $(JOBS) --target fuzzers
	scripts/fuzz build-fuzz $(FUZZ_SECONDS) $(FUZZERS)

bench:
	@scripts/setup $(PACKAGES) bench python
	cmake -B $(BUILD) -DOCLET_BUILD_BENCH=ON $(CMAKE_FLAGS) --log-level=NOTICE
	cmake --build $(BUILD) -j $(JOBS) --target bench bench_python_peer
ifneq ($(BENCH),python)
	$(BUILD)/bench/bench $(BENCH)
endif
ifneq ($(filter python,$(or $(BENCH),python)),)
	scripts/bench-python $(BUILD)
endif

install: all
	cmake --install $(BUILD)

lint:
	@scripts/setup $(PACKAGES) bench lint python
	cmake -B $(BUILD) -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DOCLET_BUILD_BENCH=ON -DOCLET_BUILD_PYTHON=ON $(CMAKE_FLAGS) \
	    --log-level=NOTICE
	cmake --build $(BUILD) -j $(JOBS) --target generated_headers
	scripts/lint $(BUILD) $(FILES)
	scripts/check-rings.py $(BUILD)

abi-check:
	@scripts/setup build abi
	scripts/abi.py check

abi-baseline:
	@scripts/setup build abi
	scripts/abi.py renew

reference:
	scripts/make-reference.py

format:
	@scripts/setup lint
	scripts/lint --format $(FILES)

clean:
	rm -rf $(BUILD)
