NEEDS_test += python3-pytest:pytest.py python3-pytest-xdist:xdist.py

PYTEST = $(PYTHON) -m pytest -q

.PHONY: test test-slow test-setup test-products

test: test-setup ## Run the unit and guest tests (T='tests/unit -k name' picks some)
	@$(PYTEST) -m 'not slow' $(if $(T),$(T),-n 2 --dist loadfile)

test-slow: test-setup ## Run the tests that take too long for `make test`
	@$(PYTEST) -m slow --ignore tests/package $(if $(T),$(T),-n 2 --dist loadfile)

test-setup:
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest) $(NEEDS_test)
	@tools/deps.sh $(NEEDS_multilib)
	@$(MAKE) -j $(JOBS) test-products

# Expanded a second time, since later files add to the lists.
.SECONDEXPANSION:
test-products: $$(PRODUCTS) $$(TEST_PRODUCTS)
