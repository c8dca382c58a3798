.PHONY: bench-splice

bench-splice: ## Count the instructions of splice and sendfile against read's, on each kernel
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest)
	@$(MAKE) $(BUILD)/bench/read_cost
	@$(PYTHON) -m bench.splice
