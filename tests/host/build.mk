NEEDS_host := gcc:cc libc6-dev:stdio.h libcmocka-dev:cmocka.h liburing-dev:liburing.h \
	dieharder:dieharder util-linux:taskset
REPORT ?= $(BUILD)/host-report.txt

# The guests' programs that cases.txt draws on, linked with no more than they need.
HOST_CASES := $(addprefix $(BUILD)/host/,reading interface uniqueness registers)
HOST_PROGRAMS := $(HOST_CASES) $(BUILD)/host/read_cost
TEST_PRODUCTS += $(HOST_PROGRAMS)

.PHONY: test-host

test-host: ## Test and time the module that is loaded on this machine, into REPORT; loads nothing
	@tests/host/qualify.sh --check
	@tools/deps.sh $(NEEDS_host)
	@$(MAKE) -s -j $(JOBS) $(HOST_PROGRAMS)
	@tests/host/qualify.sh $(BUILD)/host $(call quote,$(REPORT))

$(HOST_CASES): private LIBS = -Wl,--as-needed -lcmocka -luring -pthread
$(HOST_CASES): $(BUILD)/host/%: \
		$(call objects,release,tests/vm/programs/%.c tests/vm/programs/device.c tests/unit/harness.c)
	$(call link)

$(BUILD)/host/read_cost: $(call objects,release,bench/read_cost.c)
	$(call link)
