# For their headers. The libraries are loaded on first use, so packages must depend on them by name.
NEEDS_build += libgmp-dev:gmp.h libjansson-dev:jansson.pc

CLI_SOURCES := $(wildcard cli/*.c cli/commands/*.c cli/commands/*/*.c sysfs/*.c)
# Lazy binding would save the vector registers, output and all, on the stack.
CLI_LIBS := -Wl,-z,now,-z,relro -pthread -ldl
PRODUCTS += $(BUILD)/fastrand

# With the static library, so that it runs from the build folder.
$(BUILD)/fastrand: LIBS = $(CLI_LIBS)
$(BUILD)/fastrand: $(call objects,release,$(CLI_SOURCES)) $(BUILD)/libfastrand.a
	$(call link)
