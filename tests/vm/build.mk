NEEDS_test += liburing-dev:liburing.pc

# Programs that run in a guest, without sanitizers, which are too slow under emulation.
GUEST_FOLDER := $(BUILD)/guest
GUEST_CASES := reading fairness uniqueness reseeding interface unready mixing residue spender
GUEST_CASES += mappings page_flags registers health reseed_kernel await_clone
GUEST_UNIT_CASES := vectors differential
GUEST_PROGRAMS := $(addprefix $(GUEST_FOLDER)/,$(GUEST_CASES) $(GUEST_UNIT_CASES))
TEST_PRODUCTS += guest-programs $(GUEST_FOLDER)/compat32 $(GUEST_FOLDER)/drawer

.PHONY: guest-programs test-matrix

test-matrix: test-setup ## Run the module's guest tests on every kernel and machine (M='rt fips')
	@tools/deps.sh qemu-system-arm:qemu-system-aarch64 \
		gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc device-tree-compiler:dtc
	@$(PYTHON) -m tests.vm.matrix $(M)

guest-programs: $(GUEST_PROGRAMS) $(GUEST_FOLDER)/bursts

$(GUEST_PROGRAMS): LIBS = -Wl,--as-needed -lcmocka -luring -lcrypto -lsodium -pthread
$(GUEST_PROGRAMS): $(call objects,release,tests/vm/programs/device.c tests/unit/harness.c)
$(addprefix $(GUEST_FOLDER)/,mixing differential): $(call objects,release,$(CORE_SOURCES))
$(GUEST_FOLDER)/differential: $(call objects,release,tests/unit/support/model.c)

$(addprefix $(GUEST_FOLDER)/,$(GUEST_CASES)): \
		$(GUEST_FOLDER)/%: $(call objects,release,tests/vm/programs/%.c)
	$(call link)

$(addprefix $(GUEST_FOLDER)/,$(GUEST_UNIT_CASES)): $(GUEST_FOLDER)/%: \
		$(call objects,release,tests/unit/test_%.c tests/vm/programs/module_subject.c)
	$(call link)

$(GUEST_FOLDER)/bursts: $(call objects,release,tests/vm/programs/bursts.c) $(BUILD)/libfastrand.a
	$(call link) -lcrypto -pthread

$(GUEST_FOLDER)/drawer: $(call objects,release,tests/vm/programs/drawer.c) $(BUILD)/libfastrand.so
	$(call link) -lcrypto -L$(BUILD) -lfastrand -Wl,-rpath,$(abspath $(BUILD))

# The kernel's headers serve both word sizes, but Debian keeps them under the 64-bit name.
$(GUEST_FOLDER)/compat32: tests/vm/programs/compat32.c include/fastrand_ioctl.h
	@mkdir -p $(@D)
	@$(CC) -m32 -O1 -static -nostdlib -fno-pie -fno-stack-protector $(BASE_FLAGS) \
		-isystem /usr/include/$$($(CC) -print-multiarch) $< -o $@
