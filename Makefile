# Each folder's build.mk adds its targets and its entries to the lists below.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

include tools/mk/common.mk
JOBS ?= $(shell nproc)
# Debian's pytest belongs to Debian's interpreter, whatever comes first in PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
export FASTRAND_BUILD := $(abspath $(BUILD))
export PYTHONDONTWRITEBYTECODE := 1
export PYTHON

PRODUCTS :=       # built by `make`
TEST_PRODUCTS :=  # built by `make test` as well

# What each job needs, as DEBIAN-PACKAGE:PROBE (see tools/deps.sh).
NEEDS_build := gcc:cc libc6-dev:stdio.h pkgconf:pkg-config
NEEDS_optional :=  # those of NEEDS_build that `make deps` installs, but a build can do without
NEEDS_guest :=
NEEDS_test :=
NEEDS_bench :=
NEEDS_lint :=

# Holds the linters, and the builder of wheels.
VENV := $(BUILD)/venv

include tools/mk/compile.mk
include core/build.mk
include $(filter-out core/%,$(wildcard */build.mk)) $(wildcard tests/*/build.mk)
include tools/mk/lint.mk

.PHONY: all products deps clean help

all: ## Build the command, the daemon, the library and, given kernel headers, the module
	@tools/deps.sh --check $(filter-out $(NEEDS_optional),$(NEEDS_build))
	@$(MAKE) products host-kmod

products: $(PRODUCTS)

deps: ## Install what building needs
	@tools/deps.sh $(NEEDS_build)

clean: ## Remove everything built or downloaded
	rm -rf $(BUILD)

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sort -t: -k1,1 | awk -F ':.*## ' -f tools/mk/help.awk
