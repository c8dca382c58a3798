NEEDS_bench += f3:f3write

$(BUILD)/bench/disktest/bin/disktest:
	MAKEFLAGS= cargo install --quiet --locked --root $(BUILD)/bench/disktest disktest@2.1.0

.PHONY: bench-disk

bench-disk: ## Time fill and verify against disktest and f3, in 4 GiB of memory
	@tools/deps.sh $(NEEDS_build) $(COMMAND_BENCH_NEEDS) f3:f3write
	@$(MAKE) $(BUILD)/fastrand $(if $(shell command -v cargo),$(BUILD)/bench/disktest/bin/disktest)
	@unshare --map-root-user --mount $(PYTHON) -m bench.disk
