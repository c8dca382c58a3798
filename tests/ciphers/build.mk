NEEDS_test += clang:clang valgrind:valgrind qemu-user:qemu-aarch64 libssl-dev:libcrypto.pc \
	gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc \
	libc6-dev-arm64-cross:/usr/aarch64-linux-gnu/include/stdio.h

# One checker, built in several ways: what a cipher leaves behind is up to the compiler.
CHECKER := $(BUILD)/tests/ciphers/check
CHECKER_SOURCES := $(wildcard tests/ciphers/*.c)
TEST_PRODUCTS += $(addprefix $(CHECKER)-,release sanitized clang-O2 gcc-O0 arm64-gcc-O2)

$(CHECKER)-release: $(call objects,release,$(CHECKER_SOURCES) $(CORE_SOURCES))
	$(call link)

$(CHECKER)-sanitized: $(call objects,sanitized,$(CHECKER_SOURCES) $(CORE_SOURCES))
	$(call link,$(SANITIZERS))

# The module's own object code, linked into a process: no guest can run its AVX-512.
$(CHECKER)-kernel-%: $(call objects,release,$(CHECKER_SOURCES) core/cpu.c) $(KERNEL_OBJECTS)
	$(call link,-no-pie tests/ciphers/kernel_stubs.S)

# The others are named for the words below that make up their command.
checker_gcc := gcc
checker_clang := clang
checker_arm64-gcc := aarch64-linux-gnu-gcc -static
checker_arm64-clang := clang --target=aarch64-linux-gnu -static
checker_native-gcc := gcc -march=native
checker_native-clang := clang -march=native
checker_command = $(checker_$(firstword $(subst -O, ,$(1)))) -O$(lastword $(subst -O, ,$(1)))

$(CHECKER)-%: $(wildcard tests/ciphers/*.[ch] core/*.[ch] core/*/*.[ch])
	@mkdir -p $(@D)
	@echo "  CC      $@"
	@$(call checker_command,$*) $(BASE_FLAGS) $(CHECKER_SOURCES) $(CORE_SOURCES) -o $@
