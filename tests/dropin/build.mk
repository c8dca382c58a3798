NEEDS_test += openssh-client:ssh-keygen

DROPIN_TESTS := $(BUILD)/tests/dropin
TEST_PRODUCTS += $(addprefix $(DROPIN_TESTS)/,rand_steps libc_calls hosts fastrand-mock.so)

$(DROPIN_TESTS)/rand_steps: $(call objects,release,tests/dropin/programs/rand_steps.c)
	$(call link,-pthread) -lcrypto

# Lazy binding alone would overflow its small stacks.
$(DROPIN_TESTS)/hosts: $(call objects,release,tests/dropin/programs/hosts.c)
	$(call link,-pthread -Xlinker -znow)

$(DROPIN_TESTS)/libc_calls: $(call objects,release,tests/lib/programs/dropin.c)
	$(call link)

$(DROPIN_TESTS)/fastrand-mock.so: $(call objects,library,$(MODULE_SOURCES) \
		tests/dropin/programs/known_world.c tests/lib/programs/mock.c $(LIB_SOURCES))
	$(call link,-shared -pthread $(LIB_MOCK_FLAGS)) -Wl,-Bsymbolic
