.PHONY: bench-clones

bench-clones: ## Count the draws that two clones of one snapshot share, for each source
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest) libssl-dev:openssl.pc
	@$(MAKE) $(BUILD)/guest/drawer
	@$(PYTHON) -m bench.clones
