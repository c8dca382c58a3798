# Compiling userspace C. Objects mirror the source tree under $(BUILD)/obj/FLAVOUR/.

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes -Wvla
# Or a 32-bit build fails on files over 2 GiB, on large inode numbers, and from 2038.
WIDE_TYPES := -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE $(WIDE_TYPES) -DFASTRAND_VERSION='"$(VERSION)"' \
	-I. -Iinclude $(WARNINGS)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# $(call objects,FLAVOUR,SOURCES), where FLAVOUR is release or sanitized.
objects = $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(2))
# Run by the recipe's shell, so that `make deps` can come first in the same invocation.
pkg_cflags = $$($(PKG_CONFIG) --cflags $(1))
pkg_libs = $$($(PKG_CONFIG) --libs $(1))
# $(call can_link,HEADER,EXPRESSION,FLAGS) is yes or no.
can_link = $(shell trial=$$(mktemp) && echo 'int main(void) { return !$(2); }' | \
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -include $(1) -xc - $(3) -o "$$trial" 2>/dev/null && \
	echo yes || echo no; rm -f "$$trial")

# Targets set EXTRA_FLAGS and LIBS for themselves.
define compile
@mkdir -p $(@D)
@echo "  CC      $@"
@$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS) $(1) -MMD -MP -c $< -o $@
endef

define link
@mkdir -p $(@D)
@echo "  LD      $@"
@$(CC) $(CFLAGS) $(LDFLAGS) $(1) $(filter %.o %.a,$^) $(LIBS) -o $@
endef

$(BUILD)/obj/release/%.o: %.c VERSION
	$(call compile)

$(BUILD)/obj/sanitized/%.o: %.c VERSION
	$(call compile,$(SANITIZERS))

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
