DROPIN_BENCH_NEEDS := openssl:openssl fio:fio patchelf:patchelf
NEEDS_bench += $(DROPIN_BENCH_NEEDS)

$(BUILD)/bench/dropin_timer: $(call objects,release,bench/dropin_timer.c)
	$(call link) -lcrypto

.PHONY: bench-dropin

bench-dropin: ## Time installed programs with and without `fastrand run`
	@tools/deps.sh $(NEEDS_build) $(DROPIN_BENCH_NEEDS)
	@$(MAKE) products $(BUILD)/bench/dropin_timer
	@$(PYTHON) -m bench.dropin
