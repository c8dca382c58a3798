STRESS_SECONDS ?= 600
DEBUG_PROGRAMS := $(patsubst tests/debug/programs/%.c,$(BUILD)/guest/%,$(wildcard tests/debug/programs/*.c))
export STRESS_SECONDS

NEEDS_debug := flex:flex bison:bison bc:bc lz4:lz4 libelf-dev:libelf.pc xz-utils:xz
# systemd, sshd and the disks need more of a kernel than the debug one has.
DEBUG_TESTS := tests/debug/instrumented.py tests/debug/faults.py \
	$(filter-out %/test_service.py %/test_dropin.py %/test_disks.py,$(wildcard tests/vm/test_*.py))

.PHONY: test-stress test-debug

test-debug: test-setup $(DEBUG_PROGRAMS) ## Run the guest tests and more under KASAN, lockdep and kmemleak
	@tools/deps.sh $(NEEDS_debug)
	@kernel=$$($(PYTHON) -m tools.guest.debug_kernel) && eval "export $$kernel" && \
		$(PYTEST) -raP -m 'not slow' $(or $(T),-n 2 $(DEBUG_TESTS))

test-stress: test-setup $(DEBUG_PROGRAMS) ## Stress, misuse and hibernate the module in guests
	@$(PYTEST) -raP tests/debug/faults.py $(T)

$(DEBUG_PROGRAMS): private LIBS = -lcmocka
$(DEBUG_PROGRAMS): $(BUILD)/guest/%: \
		$(call objects,release,tests/debug/programs/%.c tests/vm/programs/device.c tests/unit/harness.c)
	$(call link)
