# The command builds without these, and then leaves out what needs them. WITH_GMP, WITH_JANSSON and
# WITH_OPENSSL, yes or no, override the probes. GMP is loaded on first use, so packages must
# depend on it by name.
NEEDS_build += libgmp-dev:gmp.h libjansson-dev:jansson.pc libssl-dev:openssl/core_dispatch.h
NEEDS_optional += libgmp-dev:gmp.h libssl-dev:openssl/core_dispatch.h

JANSSON_CFLAGS = $(call pkg_cflags,jansson 2>/dev/null)
JANSSON_LIBS = $(call pkg_libs,jansson 2>/dev/null || echo -ljansson)
WITH_GMP ?= $(call can_link,gmp.h,sizeof(mpz_t))
WITH_JANSSON ?= $(call can_link,jansson.h,json_null(),$(JANSSON_CFLAGS) $(JANSSON_LIBS))
WITH_OPENSSL ?= $(call can_link,openssl/core_dispatch.h,OSSL_OP_RAND)
CLI_WITHOUT := $(strip $(foreach library,GMP JANSSON OPENSSL, \
	$(if $(filter yes,$(WITH_$(library))),,$(library))))

CLI_SOURCES_GMP := cli/commands/numbers/prime.c
CLI_SOURCES_JANSSON := cli/commands/status/%
CLI_NOTE_GMP := built without GMP (libgmp-dev), the command leaves out prime
CLI_NOTE_OPENSSL := built without OpenSSL 3 (libssl-dev), run leaves out the provider
CLI_NOTE_JANSSON := built without Jansson (libjansson-dev), the command leaves out status, verify --json and the record of a fill

CLI_SOURCES := $(filter-out $(foreach library,$(CLI_WITHOUT),$(CLI_SOURCES_$(library))), \
	$(wildcard cli/*.c cli/commands/*.c cli/commands/*/*.c common/*.c)) dropin/lines.c dropin/proc.c
# Lazy binding would save the vector registers, output and all, on the stack.
CLI_LIBS := -Wl,-z,now,-z,relro -pthread -ldl -lm $(if $(filter JANSSON,$(CLI_WITHOUT)),,$(JANSSON_LIBS))
PRODUCTS += $(BUILD)/fastrand

# Rewritten only when a library comes or goes, which then rebuilds the command.
CLI_RECORD := $(BUILD)/obj/cli-libraries
ifneq ($(file <$(CLI_RECORD)),without: $(CLI_WITHOUT))
.PHONY: $(CLI_RECORD)
endif
$(CLI_RECORD):
	@mkdir -p $(@D)
	@echo 'without: $(CLI_WITHOUT)' >$@

CLI_OBJECTS := $(foreach flavour,release sanitized,$(call objects,$(flavour),$(filter cli/%,$(CLI_SOURCES))))
$(CLI_OBJECTS): $(CLI_RECORD)
$(CLI_OBJECTS): EXTRA_FLAGS = $(JANSSON_CFLAGS) $(addprefix -DWITHOUT_,$(CLI_WITHOUT))

# With the static library, so that it runs from the build folder.
$(BUILD)/fastrand: LIBS = $(CLI_LIBS)
$(BUILD)/fastrand: $(call objects,release,$(CLI_SOURCES)) $(BUILD)/libfastrand.a
	$(call link)
	@$(foreach library,$(CLI_WITHOUT),echo '  NOTE    $(CLI_NOTE_$(library))';)
