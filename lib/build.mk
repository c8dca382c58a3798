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

# Without -fno-plt, the first call of a libc function would save registers, keys and all, deep
# in the stack.
LIB_FLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-plt -fno-lto
# Before GCC 10 a variable may be a common symbol, which the archive could not make local.
LIB_FLAGS += -fno-common
# The manual bounds the stack that a call needs, and unoptimised frames are far larger. These flags
# come after CFLAGS, so the bound holds whatever those say.
LIB_OPTIMIZATION ?= -O2
LIB_FLAGS += $(LIB_OPTIMIZATION)
# gcc's inline `rep movs` and `rep stos` start slowly, and every request has several.
LIB_TUNING := -mstringop-strategy=libcall
# Skylake decodes a jump anew each time if it touches a 32-byte boundary: a fifth of a small call.
# gcc takes the first spelling, and clang the second.
LIB_TUNING += -Wa,-mbranches-within-32B-boundaries -mbranches-within-32B-boundaries
LIB_FLAGS += $(shell trial=$$(mktemp) && for flag in $(LIB_TUNING); do \
	$(CC) $(CFLAGS) -Werror $$flag -c -xc /dev/null -o "$$trial" 2>/dev/null && echo $$flag; \
	done; rm -f "$$trial")

$(BUILD)/obj/library/%.o: %.c VERSION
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
