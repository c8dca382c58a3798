$(BUILD)/bench/chunk_loop: $(call objects,release,bench/chunk_loop.c core/cpu.c) $(KERNEL_OBJECTS)
	$(call link,-no-pie tests/ciphers/kernel_stubs.S)

.PHONY: bench-estimate

bench-estimate: ## Estimate the device's speed, by running the module's cipher objects in a process
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest)
	@$(PYTHON) -m bench.estimate
