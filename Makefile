# A thin front for CMake. Each target first installs the Debian packages it lacks.

BUILD ?= build
PREFIX ?= /usr/local
LLVM ?= /usr/lib/llvm-22
GPU ?= sm_90

export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime

.PHONY: build install package run test test-long test-gpu test-gpu-simulated bench lint docs
.PHONY: format clean

build: $(BUILD)/build.ninja
	@scripts/install-packages build
	cmake --build $(BUILD)

$(BUILD)/build.ninja:
	@scripts/install-packages build
	cmake -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release \
	  -DCMAKE_PREFIX_PATH=$(LLVM) \
	  -DCMAKE_C_COMPILER=$(LLVM)/bin/clang -DCMAKE_CXX_COMPILER=$(LLVM)/bin/clang++ \
	  -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld

install: build
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: build
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

run: build
	@scripts/run-example $(BUILD)/bin/spruce examples/heat.f90

bench: build
	python3 -m bench --fc $(BUILD)/bin/spruce --chart $(BUILD)/bench.svg $(BENCH)

test: build
	@scripts/install-packages test
	@scripts/install-newer-tools $(BUILD)/newer-tools
	python3 test/run.py $(LLVM)/bin/lit $(BUILD)/test

test-long: VERIFYING = '$(BUILD)/bin/spruce -fspruce-verify-phases'
test-long: build
	python3 -m tools.difftest --fc $(VERIFYING) --count 10000 --keep $(BUILD)/difftest
	python3 -m tools.looptest --fc $(VERIFYING) --count 10000 --keep $(BUILD)/looptest
	python3 -m tools.progtest --fc $(VERIFYING) --count 20000 --keep $(BUILD)/progtest
	for place in threads 'device -fopenmp-targets=$(shell $(BUILD)/bin/spruce -dumpmachine)'; do \
	  for tester in difftest:1000 looptest:2000 progtest:1000; do \
	    OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive python3 -m tools.$${tester%:*} --fc $(VERIFYING) \
	      --count $${tester#*:} --flags="-O2 -fparallel=$$place -fspruce-parallel-work=0" \
	      --keep $(BUILD)/parallel || exit 1; \
	  done; \
	done

test-gpu: build
	$(BUILD)/bin/spruce-setup-gpu
	$(LLVM)/bin/lit -sv -Dgpu=$(GPU) $(BUILD)/test/OpenMP
	bench/gpu/compare $(BUILD)/bin/spruce $(GPU)

test-gpu-simulated: build
	$(BUILD)/bin/spruce-setup-gpu
	$(LLVM)/bin/lit -sv -Dgpu=simulated $(BUILD)/test/OpenMP

lint: build
	@scripts/install-packages lint
	scripts/lint $(BUILD)

docs: build
	$(BUILD)/bin/spruce --help=markdown > docs/options.md

format:
	@scripts/install-packages lint
	git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 -i

clean:
	rm -rf $(BUILD)
