# The provider needs only OpenSSL 3's headers, which cli/build.mk looks for.
OPENSSL_CONF_FILE ?= $(firstword $(wildcard /etc/pki/tls/openssl.cnf) /etc/ssl/openssl.cnf)
DROPIN_WITHOUT := $(filter OPENSSL,$(CLI_WITHOUT))

# `fastrand run` looks for this folder beside the command.
DROPIN := $(BUILD)/dropin
DROPIN_SOURCES := $(addprefix dropin/,lines.c proc.c tally.c)
PROVIDER_SOURCES := $(wildcard dropin/provider/*.c)
MODULE_SOURCES := dropin/module.c $(PROVIDER_SOURCES) $(DROPIN_SOURCES)
PRELOAD_SOURCES := $(filter-out $(if $(DROPIN_WITHOUT),dropin/preload/openssl.c dropin/provider/%), \
	$(wildcard dropin/preload/*.c) $(PROVIDER_SOURCES) $(DROPIN_SOURCES))

# What the loader may put for $PLATFORM in LD_PRELOAD. cli/commands/run/environment.c says why.
DROPIN_CPU := $(if $(filter 1,$(shell echo __LP64__ | $(CC) $(CFLAGS) -E -P -xc - 2>/dev/null)),$(firstword \
	$(subst -, ,$(shell $(CC) $(CFLAGS) -dumpmachine))))
OWN_PLATFORMS_x86_64 := x86_64 haswell xeon_phi
OTHER_PLATFORMS_x86_64 := i586 i686
OWN_PLATFORMS_aarch64 := aarch64
by_platform = $(patsubst %,$(DROPIN)/preload-%-before-libasan.so,$($(1)_PLATFORMS_$(DROPIN_CPU)))

PROVIDER_PRODUCTS := $(DROPIN)/fastrand.so $(patsubst %.in,$(BUILD)/%,$(wildcard dropin/*.cnf.in))
DROPIN_PRODUCTS := $(DROPIN)/libfastrand-preload.so $(call by_platform,OWN) $(call by_platform,OTHER) \
	$(if $(DROPIN_WITHOUT),,$(PROVIDER_PRODUCTS))
PRODUCTS += $(DROPIN_PRODUCTS)

# Each holds its own copy of the library, so that it loads wherever it is put. Neither is ever
# unloaded, since other threads may still have a state to wipe.
DROPIN_LINK_FLAGS = -shared -Wl,--version-script=$(filter %.map,$^),-z,nodelete,-z,now,-z,relro

$(DROPIN)/fastrand.so: LIBS := -ldl
$(DROPIN)/fastrand.so: $(call objects,library,$(MODULE_SOURCES)) $(BUILD)/libfastrand.a dropin/module.map
	$(call link,$(DROPIN_LINK_FLAGS) -pthread -Xlinker -zdefs)

$(DROPIN)/%.cnf: dropin/%.cnf.in
	@mkdir -p $(@D)
	@DROPINDIR=$(call quote,$(abspath $(DROPIN))) $(call assignments,OPENSSL_CONF_FILE) \
		packaging/fill-in.sh $< >$@

PRELOAD_FLAGS := -DOPENSSL_CONF_FILE='"$(OPENSSL_CONF_FILE)"' $(addprefix -DWITHOUT_,$(DROPIN_WITHOUT))
PRELOAD_OBJECTS := $(call objects,library,$(PRELOAD_SOURCES))
TIDY_FLAGS += $(PRELOAD_FLAGS)
$(PRELOAD_OBJECTS): $(CLI_RECORD)
# With _FORTIFY_SOURCE the first calls would go to functions that only glibc has.
$(PRELOAD_OBJECTS): EXTRA_FLAGS = $(PRELOAD_FLAGS) -U_FORTIFY_SOURCE

# The preloaded library must load beside any C library, so no import may be required. It starts
# libfastrand itself, and only in a process that it serves. gcc and clang spell the priority apart.
$(BUILD)/obj/library/preload.o: $(PRELOAD_OBJECTS) $(BUILD)/libfastrand.a
	@$(CC) $(PARTIAL_LINK_FLAGS) $^ $(wildcard $(shell $(CC) -print-file-name=libc_nonshared.a)) -o $@.all
	@$(OBJCOPY) --weaken $(foreach list,init fini,$(foreach priority,101 00101, \
		--rename-section .$(list)_array.$(priority)=library_$(list))) $@.all $@

# $(call empty_library,FLAGS)
empty_library = mkdir -p $(@D) && $(CC) $(1) -shared -nostdlib -xc /dev/null -o $@

# Linking the real one would tie each import to a version of glibc's.
$(BUILD)/obj/library/libc-name.so:
	@$(call empty_library,$(CFLAGS) -Xlinker -soname=libc.so.6)

$(DROPIN)/libfastrand-preload.so: LIBS = -Wl,--no-as-needed $(filter %.so,$^) -lgcc
$(DROPIN)/libfastrand-preload.so: $(addprefix $(BUILD)/obj/library/,preload.o libc-name.so) \
		dropin/preload/preload.map
	$(call link,$(DROPIN_LINK_FLAGS) -nodefaultlibs)

$(call by_platform,OWN): | $(DROPIN)/libfastrand-preload.so
	@ln -sf libfastrand-preload.so $@

$(call by_platform,OTHER):
	@$(call empty_library,-m32 -Xlinker -znoexecstack)
