.PHONY: bench-vaes

bench-vaes: ## Count the device's instructions with VAES: 256 bits under QEMU 10, 512 under Bochs
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest) $(NEEDS_matrix)
	@$(MAKE) $(BUILD)/bench/read_cost
	@$(PYTHON) -m bench.vaes
