# Installing, packaging and releasing. lib/build.mk sets PREFIX, LIBDIR and INCLUDEDIR.

ifeq ($(origin PREFIX),file)
install-user uninstall-user: PREFIX = $(HOME)/.local
else
# Not every shell expands the tilde in PREFIX=~/.local.
override PREFIX := $(patsubst %/,%,$(patsubst ~/%,$(HOME)/%,$(PREFIX)))
endif

# systemd, udev and DKMS find only what is installed for these. Any other prefix holds everything.
SYSTEM_PREFIX = $(filter /usr /usr/local,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
SBINDIR ?= $(PREFIX)/sbin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
SYSCONFDIR ?= $(if $(SYSTEM_PREFIX),,$(PREFIX))/etc
DKMSDIR ?= $(if $(SYSTEM_PREFIX),/usr,$(PREFIX))/src

INSTALL_SETTINGS := BUILD PREFIX BINDIR SBINDIR LIBDIR INCLUDEDIR DATADIR MANDIR SYSCONFDIR DKMSDIR
installer = $(call assignments,$(INSTALL_SETTINGS) DESTDIR SYSTEM_PREFIX VERSION LIB_SONAME \
	OPENSSL_CONF_FILE) packaging/install.sh

# $(call optional_pages,PATTERNS)
optional_pages = $(if $(shell command -v scdoc 2>/dev/null),$(filter $(1),$(MAN_PAGES)))
NEEDS_user := gcc:cc libc6-dev:stdio.h
NEEDS_deb := build-essential:/usr/share/build-essential debhelper:dh dh-dkms:dh_dkms \
	valgrind:valgrind/drd.h
NEEDS_rpm := rpm:rpmbuild
NEEDS_setup := dkms:dkms kmod:modprobe openssl:openssl

DIST := $(BUILD)/dist
DIST_NAME := fastrand-$(VERSION)

.PHONY: install uninstall install-user uninstall-user install-library uninstall-library
.PHONY: setup teardown dist deb rpm

install: ## Copy everything into PREFIX (/usr/local), under DESTDIR if given; starts nothing
	@tools/deps.sh --check $(NEEDS_build)
	@$(MAKE) -s products
	@$(installer) install library command system

uninstall: ## Remove what `make install` copied, except an edited configuration
	@$(installer) uninstall library command system

install-user: ## Copy just the command and the library into PREFIX (~/.local)
	@tools/deps.sh --check $(NEEDS_user)
	@$(MAKE) -s library $(BUILD)/fastrand $(DROPIN_PRODUCTS) $(call optional_pages,%.1 %.3 %.7)
	@$(installer) install library command

uninstall-user: ## Undo `make install-user`
	@$(installer) uninstall library command

install-library: ## Copy just the library into PREFIX (/usr/local); needs only a C compiler
	@$(MAKE) -s library $(call optional_pages,%.3)
	@$(installer) install library

uninstall-library: ## Undo `make install-library`
	@$(installer) uninstall library

# The script is not given $(MAKE): `make -n` would then run it, and sudo would drop the -n.
host = $(call assignments,DESTDIR SYSTEM_PREFIX) packaging/host.sh $(1) $(VERSION) \
	$(call assignments,$(INSTALL_SETTINGS))

setup: ## Install on this host, load the module and start the service (uses sudo)
	@$(call host,check)
	@tools/deps.sh $(NEEDS_build) $(NEEDS_setup) $$(packaging/kernel-headers.sh)
	@$(MAKE) -j $(JOBS) products
	@$(call host,setup)

teardown: ## Undo `make setup`
	@$(call host,check)
	@$(call host,teardown)

dist: ## Make the release tarball and SHA256SUMS; SIGN_KEY=ID signs them with GnuPG
	@$(call assignments,BUILD SIGN_KEY) packaging/dist.sh $(DIST) $(DIST_NAME)

deb: dist ## Build the Debian packages
	@tools/deps.sh $(NEEDS_build) $(NEEDS_deb)
	@JOBS=$(JOBS) packaging/deb.sh $(DIST)/$(DIST_NAME).tar.gz $(BUILD)/deb

rpm: dist ## Build the RPM packages
	@tools/deps.sh $(NEEDS_build) $(NEEDS_rpm)
	@JOBS=$(JOBS) packaging/rpm.sh $(DIST)/$(DIST_NAME).tar.gz $(BUILD)/rpm
