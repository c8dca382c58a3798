KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL_RELEASE = $(shell cut -sd'"' -f2 $(call quote,$(KDIR))/include/generated/utsrelease.h 2>/dev/null)

# Kbuild runs gcc and GNU ld unless it is told otherwise, whatever built the kernel.
kernel_has = $(shell grep -sx CONFIG_$(1)=y $(call quote,$(KDIR))/include/config/auto.conf)
clang_tools = $(if $(call kernel_has,LD_IS_LLD),LLVM=1,$(if $(findstring command,$(origin CC)),,CC=clang))
KERNEL_TOOLS = $(if $(LLVM),,$(if $(call kernel_has,CC_IS_CLANG),$(clang_tools)))

# $(call kbuild,FOLDER,SOURCE FOLDERS,MAKE ARGUMENTS)
define kbuild
@test -n "$(KERNEL_RELEASE)" || \
	{ echo No kernel headers in $(call quote,$(KDIR)): install them, or give KDIR=FOLDER. >&2; exit 1; }
+@sh kmod/kbuild.sh $(1) '$(2)' $(MAKE) -C $(call quote,$(KDIR)) FASTRAND_VERSION=$(VERSION) \
	$(KERNEL_TOOLS) $(3)
endef

TEST_BUILD_FOLDERS := kmod core include tests/vm/kmod tests/unit/support

.PHONY: kmod kmod-test kmod-lint host-kmod

kmod: ## Build the module for the running kernel, or for KDIR=HEADERS
	$(call kbuild,$(BUILD)/kmod/$(KERNEL_RELEASE),kmod core include)

# Never to be loaded outside a test guest: it gives its keys away.
kmod-test:
	$(call kbuild,$(BUILD)/kmod-test/$(KERNEL_RELEASE),$(TEST_BUILD_FOLDERS), \
		FASTRAND_TEST_BUILD=1)

kmod-lint:
	$(call kbuild,$(BUILD)/kmod-lint/$(KERNEL_RELEASE),$(TEST_BUILD_FOLDERS), \
		FASTRAND_TEST_BUILD=1 W=1 KCFLAGS=-Werror C=2 CF=-Wsparse-error)

# Part of `make`, whose CC is for userspace. Left only in the environment, that CC and its kin give
# way to the kernel's own tools, while KDIR, BUILD, ARCH, CROSS_COMPILE and LLVM still count.
host-kmod: MAKEOVERRIDES :=
host-kmod:
ifneq ($(KERNEL_RELEASE),)
	@$(MAKE) kmod
else
	@echo "The module was not built: install this kernel's headers (linux-headers-$$(uname -r))."
endif
