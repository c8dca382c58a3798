.PHONY: test-breaks

test-breaks: test-setup ## Break each safety property in a copy, and see its test fail (B='word')
	@$(PYTHON) -m tests.breaks.run $(B)

# No break needs the other cipher checkers or the examples, which take longest to build.
.PHONY: break-products
break-products: $$(CHECKER)-release \
	$$(filter-out $$(CHECKER)-% $(BUILD)/examples/%,$$(PRODUCTS) $$(TEST_PRODUCTS))
