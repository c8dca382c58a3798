# getrandom takes a back end under a flag that applies to every crate, so there are two builds.
cargo_in = cd bindings/rust && MAKEFLAGS= CARGO_TARGET_DIR=$(call quote,$(abspath $(BUILD))/rust/$(1))
CARGO_PLAIN = $(call cargo_in,plain) cargo
CARGO_BACKEND = $(call cargo_in,backend) RUSTFLAGS='--cfg getrandom_backend="custom"' cargo

RUST_FILES = $(filter %.rs,$(FILES))
RUSTFMT := rustfmt --edition 2024
CLIPPY := clippy --quiet --locked --workspace --all-targets

.PHONY: crate rust-version lint-rust format-rust

crate: ## Pack the Rust crate, C sources included, into build/rust/plain/package/
	@$(CARGO_PLAIN) package --quiet --locked --allow-dirty --no-verify -p libfastrand
	@ls $(BUILD)/rust/plain/package/libfastrand-$(VERSION).crate

# Cargo cannot read VERSION.
sync-bindings: rust-version
rust-version:
	@sed -i '/^name = "libfastrand"$$/{n;s/.*/version = "$(VERSION)"/}' bindings/rust/Cargo.toml \
		bindings/rust/Cargo.lock

BINDING_LINTERS += lint-rust
lint-rust:
ifeq ($(shell command -v cargo),)
	@echo "  SKIP    rustfmt, clippy: there is no cargo"
else
	@echo "  LINT    rustfmt, clippy"
	@$(if $(RUST_FILES),$(RUSTFMT) --check $(RUST_FILES))
	@$(CARGO_PLAIN) $(CLIPPY) --features programs/rivals -- -D warnings
	@$(CARGO_BACKEND) $(CLIPPY) --all-features -- -D warnings
	@$(CARGO_PLAIN) doc --quiet --locked --no-deps --config 'build.rustdocflags=["-Dwarnings"]'

format: format-rust
format-rust:
	@$(if $(RUST_FILES),$(RUSTFMT) $(RUST_FILES))
endif
