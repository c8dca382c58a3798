NEEDS_guest += python3:$(PYTHON) qemu-system-x86:qemu-system-x86_64 kmod:depmod libelf1:libelf.so.1 \
	dieharder:dieharder
# Debian's kernels are fetched, and they name their compiler.
NEEDS_guest += $(if $(KERNEL),,gcc-12:gcc-12)
# On Debian a fetched QEMU is patched to run in place. Elsewhere not even busybox can be fetched.
NEEDS_guest += $(if $(wildcard /etc/debian_version),patchelf:patchelf,busybox:busybox)
NEEDS_matrix := bochs:bochs bochs-term:/usr/lib/x86_64-linux-gnu/bochs/plugins/libbx_term_gui.so \
	bochsbios:/usr/share/bochs/BIOS-bochs-latest vgabios:/usr/share/vgabios/vgabios.bin \
	isolinux:/usr/lib/ISOLINUX/isolinux.bin genisoimage:genisoimage \
	syslinux-common:/usr/lib/syslinux/modules/bios/ldlinux.c32
export KERNEL KMODULES

CLONECHECK := $(BUILD)/fastrand-clonecheck
TEST_PRODUCTS += $(CLONECHECK)

.PHONY: clonecheck demo shell guest-setup matrix-setup lint-kmod

demo: guest-setup ## Boot a guest, load the module and show it working
	@$(PYTHON) -m tools.guest.demo

shell: guest-setup ## Boot that guest and leave you in its shell
	@$(PYTHON) -m tools.guest.demo --shell

clonecheck: $(CLONECHECK) ## Build the static program that tests a hypervisor's snapshots

$(CLONECHECK): LIBS :=
$(CLONECHECK): $(patsubst %.c,$(BUILD)/obj/release/%.o,$(wildcard tools/clonecheck/*.c)) $(BUILD)/libfastrand.a
	$(call link,-static -pthread)

guest-setup:
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest)
	@$(MAKE) -s -j $(JOBS) products

test-matrix: matrix-setup
matrix-setup: test-setup
	@tools/deps.sh $(NEEDS_matrix)

lint-kmod:
	@echo "  LINT    sparse, W=1"
	@headers=$$($(PYTHON) -m tools.guest.kernel 6.1 6.12) && for folder in $$headers; do \
		$(MAKE) -s -j $(JOBS) kmod-lint KDIR=$$folder || exit 1; \
	done
