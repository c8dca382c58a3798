# The provider needs only OpenSSL 3's headers, which cli/build.mk looks for.
OPENSSL_CONF_FILE ?= $(firstword $(wildcard /etc/pki/tls/openssl.cnf) /etc/ssl/openssl.cnf)

# `fastrand run` looks for this folder beside the command.
DROPIN := $(BUILD)/dropin
PROVIDER_PRODUCTS := $(DROPIN)/fastrand.so $(patsubst %.in,$(BUILD)/%,$(wildcard dropin/*.cnf.in))
DROPIN_PRODUCTS := $(DROPIN)/libfastrand-preload.so \
	$(if $(filter OPENSSL,$(CLI_WITHOUT)),,$(PROVIDER_PRODUCTS))
PRODUCTS += $(DROPIN_PRODUCTS)

# Each holds its own copy of the library, so that it loads wherever it is put. Neither is ever
# unloaded, since other threads may still have a state to wipe.
dropin_link = $(call link,-shared -pthread -Xlinker --version-script=$(filter %.map,$^) \
	-Xlinker -znodelete -Xlinker -znow -Xlinker -zrelro -Xlinker -zdefs)

$(DROPIN)/libfastrand-preload.so: LIBS :=
$(DROPIN)/libfastrand-preload.so: $(call objects,library,dropin/preload.c dropin/tally.c) \
		$(BUILD)/libfastrand.a dropin/preload.map
	$(dropin_link)

$(DROPIN)/fastrand.so: LIBS := -ldl
$(DROPIN)/fastrand.so: $(call objects,library,$(wildcard dropin/provider/*.c) dropin/tally.c) \
		$(BUILD)/libfastrand.a dropin/provider/provider.map
	$(dropin_link)

$(DROPIN)/%.cnf: dropin/%.cnf.in
	@mkdir -p $(@D)
	@DROPINDIR=$(call quote,$(abspath $(DROPIN))) $(call assignments,OPENSSL_CONF_FILE) \
		packaging/fill-in.sh $< >$@
