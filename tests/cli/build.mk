NEEDS_test += kmod:modinfo openssl:openssl util-linux:setpriv strace:strace time:/usr/bin/time \
	wamerican:/usr/share/dict/words

$(BUILD)/tests/cli/test_parse: $(call objects,sanitized,cli/parse.c)
$(BUILD)/tests/cli/test_encode: $(call objects,sanitized,cli/encode.c)
$(BUILD)/tests/cli/test_encode: LIBS = $(call pkg_libs,libsodium)
$(BUILD)/tests/cli/test_text: $(call objects,sanitized,cli/text.c)

# The whole command under the sanitizers, which most of the tests run.
TEST_PRODUCTS += $(BUILD)/tests/cli/fastrand
$(BUILD)/tests/cli/fastrand: LIBS = $(CLI_LIBS)
$(BUILD)/tests/cli/fastrand: $(call objects,sanitized,$(CLI_SOURCES)) $(BUILD)/libfastrand.a
	$(call link,$(SANITIZERS))
