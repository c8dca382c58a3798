NEEDS_test += g++:c++ python3-cryptography:cryptography.py qemu-user:qemu-x86_64 strace:strace \
	spin:spin criu:criu libclang-rt-dev:$(firstword $(wildcard /usr/lib/clang/*/lib/linux) /usr/lib/clang/none)

LIB_TESTS := $(BUILD)/tests/lib
lib_test_objects = $(call objects,library,$(patsubst %,tests/lib/programs/%.c,$(1)))

# On the shared library, as a user's program is.
LIB_USERS := $(addprefix $(LIB_TESTS)/,jumps process restored sandbox steps threads)
# On its objects, to reach inside.
LIB_INSIDERS := $(addprefix $(LIB_TESTS)/,residue slots signals)
TEST_PRODUCTS += $(LIB_USERS) $(LIB_INSIDERS) $(addprefix $(LIB_TESTS)/,unload plugin.so \
	libfastrand-mock.so threads-tsan)

$(LIB_USERS): $(LIB_TESTS)/%: $(call lib_test_objects,% support) $(BUILD)/libfastrand.so
	$(call link,-pthread) -L$(BUILD) -lfastrand -Wl,-rpath,$(abspath $(BUILD))

$(LIB_TESTS)/restored: private LIBS = -ldl

# pthread_cancel loads it. Named here, it is copied into guests too.
$(LIB_TESTS)/threads: private LIBS = -Wl,--no-as-needed -lgcc_s

LIB_MOCKED := __clock_gettime64 $(shell sed -n 's/^WRAP.\(\w*\).;/\1/p' tests/lib/programs/mock.c)
LIB_MOCK_FLAGS := $(foreach name,$(LIB_MOCKED),-Xlinker --wrap=$(name))

$(LIB_INSIDERS): $(LIB_TESTS)/%: $(call lib_test_objects,% support mock) $(LIB_OBJECTS)
	$(call link,-pthread $(LIB_MOCK_FLAGS))

$(LIB_TESTS)/libfastrand-mock.so: $(call lib_test_objects,mock) $(LIB_OBJECTS)
	$(call link,-shared -pthread $(LIB_MOCK_FLAGS)) -Wl,-Bsymbolic

$(LIB_TESTS)/unload: $(call lib_test_objects,unload support)
	$(call link,-pthread) -ldl

$(LIB_TESTS)/plugin.so: $(call lib_test_objects,plugin) $(BUILD)/libfastrand.a
	$(call link,-shared -pthread)

$(BUILD)/obj/tsan/%.o: %.c VERSION
	$(call compile,-fsanitize=thread)

# The ciphers share nothing between threads, and are slow to compile again.
$(LIB_TESTS)/threads-tsan: $(call objects,library,$(CORE_SOURCES)) \
		$(call objects,tsan,$(filter lib/%,$(LIB_SOURCES)) $(addprefix tests/lib/programs/,threads.c support.c))
	$(call link,-pthread -fsanitize=thread)

$(LIB_TESTS)/test_bounds: $(call objects,sanitized,$(LIB_SOURCES))
