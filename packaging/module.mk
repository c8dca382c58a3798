# The Makefile of the installed module source: `make kmod`, or `make kmod KDIR=HEADERS`.

include tools/mk/common.mk
include kmod/build.mk

.PHONY: clean
clean:
	rm -rf $(BUILD)
