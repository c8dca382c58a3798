.PHONY: bench-clones

bench-clones: ## Measure how long two clones of one snapshot repeat, for each source
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest)
	@$(MAKE) clonecheck
	@$(PYTHON) -m bench.clones
