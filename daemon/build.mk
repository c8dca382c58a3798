NEEDS_build += liburing-dev:liburing.pc libmicrohttpd-dev:libmicrohttpd.pc \
	libjansson-dev:jansson.pc libsystemd-dev:libsystemd.pc

DAEMON_SOURCES := $(wildcard daemon/*.c daemon/*/*.c common/*.c)
DAEMON_PACKAGES := liburing libmicrohttpd jansson libsystemd
DAEMON_LIBS = $(call pkg_libs,$(DAEMON_PACKAGES)) -lm -pthread
PRODUCTS += $(BUILD)/fastrandd

$(foreach flavour,release sanitized,$(call objects,$(flavour),$(DAEMON_SOURCES))): \
	EXTRA_FLAGS = $(call pkg_cflags,$(DAEMON_PACKAGES))

$(BUILD)/fastrandd: LIBS = $(DAEMON_LIBS)
$(BUILD)/fastrandd: $(call objects,release,$(DAEMON_SOURCES))
	$(call link)
