NEEDS_test += gpg:gpg gpg-agent:gpg-agent
NEEDS_lifecycle := lintian:lintian mmdebstrap:mmdebstrap e2fsprogs:mke2fs git:git rpmlint:rpmlint

.PHONY: test-lifecycle

test-lifecycle: ## Check the packages; install, upgrade and purge them in a Debian guest (as root)
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest) $(NEEDS_test) $(NEEDS_deb) $(NEEDS_rpm) $(NEEDS_lifecycle)
	@$(PYTEST) -m slow --durations=0 $(or $(T),tests/package)
