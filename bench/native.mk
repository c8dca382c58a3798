NEEDS_bench += libssl-dev:libcrypto.pc libsodium-dev:libsodium.pc g++:c++ \
	libabsl-dev:absl_random_random.pc libpcg-cpp-dev:pcg_random.hpp

NATIVE_BENCH := $(BUILD)/bench/native
TEST_PRODUCTS += $(NATIVE_BENCH)

$(NATIVE_BENCH): LIBS = -L$(BUILD) -lfastrand -Wl,-rpath,'$$ORIGIN/..' -pthread -ldl -lm \
	$(call pkg_libs,libcrypto libsodium)
$(NATIVE_BENCH): $(call objects,release,$(wildcard bench/native/*.c) core/cpu.c) \
		$(BUILD)/libfastrand.so
	$(call link)

$(BUILD)/bench/randen.so: bench/native/randen.cc
	@mkdir -p $(@D)
	@$(CXX) -O2 -Wall -Wextra -shared -fPIC $< $(call pkg_libs,absl_random_random) -o $@

$(BUILD)/bench/engines.so: bench/native/engines.cc $(wildcard include/*) $(BUILD)/libfastrand.so
	@mkdir -p $(@D)
	@$(CXX) -O2 -Wall -Wextra -Iinclude -shared -fPIC $< -L$(BUILD) -lfastrand -o $@

.PHONY: bench-native

bench-native: ## Time the library beside getrandom, OpenSSL, libsodium, Abseil, Rust and Go
	@tools/deps.sh $(NEEDS_build) $(NEEDS_bench)
	@$(MAKE) -j $(JOBS) $(NATIVE_BENCH) $(BUILD)/bench/randen.so $(BUILD)/bench/engines.so
	@$(PYTHON) -m bench.native

$(BUILD)/bench/compare: $(call objects,release,bench/compare.c)
	$(call link) -ldl

.PHONY: compare-library

compare-library: library $(BUILD)/bench/compare ## Time the library against another build (WITH=FILE.so)
	@$(BUILD)/bench/compare $(abspath $(WITH) $(BUILD)/libfastrand.so)
