# Each package builds with its own language's tools. These files add its lint and its needs.
include $(wildcard bindings/*/build.mk)

.PHONY: sync-bindings

sync-bindings: ## Tell the packages of a new version
	@sed -i 's/^\(.define FASTRAND_VERSION\) .*/\1 "$(VERSION)"/' bindings/amalgamation.c
