PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

LIB_SONAME := libfastrand.so.0
LIB_SOURCES := $(shell sed -n 's/^.include "\(.*\)"/\1/p' lib/libfastrand.c) $(CORE_SOURCES)
LIB_OBJECTS := $(call objects,library,$(LIB_SOURCES))
LIB_PRODUCTS := $(BUILD)/libfastrand.so $(BUILD)/libfastrand.a
PRODUCTS += $(LIB_PRODUCTS) $(BUILD)/fastrand.pc

.PHONY: library

library: $(LIB_PRODUCTS) ## Build just the library, which needs only a C compiler

# Before GCC 10 a variable may be a common symbol, which the archive could not make local.
LIB_FLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-common
LIB_OPTIMIZATION ?= -O2
LIB_FLAGS += $(patsubst -O2,$(LIB_OPTIMIZATION),$(shell grep '^-' lib/cflags))
LIB_TUNING := $(shell sed -n 's/^?//p' lib/cflags)
LIB_FLAGS += $(shell trial=$$(mktemp) && for flag in $(LIB_TUNING); do \
	$(CC) $(CFLAGS) -Werror $$flag -c -xc /dev/null -o "$$trial" 2>/dev/null && echo $$flag; \
	done; rm -f "$$trial")

$(BUILD)/obj/library/%.o: %.c VERSION lib/cflags
	$(call compile,$(LIB_FLAGS))

# Never unloaded, since threads that outlive a dlclose still need their state wiped.
LIB_LINK_FLAGS := -shared -pthread -Wl,-soname,$(LIB_SONAME),--version-script=lib/libfastrand.map \
	-Wl,-z,nodelete,-z,now,-z,relro,-z,defs,-Bsymbolic-functions

# Or it would inherit the libraries of whichever program asked for it first.
$(BUILD)/$(LIB_SONAME): LIBS :=
$(BUILD)/$(LIB_SONAME): $(LIB_OBJECTS) lib/libfastrand.map
	$(call link,$(LIB_LINK_FLAGS))

$(BUILD)/libfastrand.so: $(BUILD)/$(LIB_SONAME)
	@ln -sf $(LIB_SONAME) $@

# CFLAGS may choose the target. What is meant for a final link has no place in a partial one.
FINAL_LINK_FLAGS := -Wl,% -fsanitize=%
PARTIAL_LINK_FLAGS = $(filter-out $(FINAL_LINK_FLAGS),$(CFLAGS)) -fno-lto -r -nostdlib

# One object whose internal names are local, so that they cannot clash with a program's.
$(BUILD)/libfastrand.a: $(LIB_OBJECTS)
	@echo "  AR      $@"
	@$(CC) $(PARTIAL_LINK_FLAGS) $^ -o $(BUILD)/obj/library/fastrand.o
	@$(OBJCOPY) --wildcard --localize-symbol='fr_*' $(BUILD)/obj/library/fastrand.o
	@rm -f $@ && $(AR) rcsD $@ $(BUILD)/obj/library/fastrand.o

$(BUILD)/fastrand.pc: lib/fastrand.pc.in VERSION
	@mkdir -p $(@D)
	@$(call assignments,PREFIX LIBDIR INCLUDEDIR VERSION) packaging/fill-in.sh $< >$@
