$(BUILD)/bench/libraries: LIBS = -ldl
$(BUILD)/bench/libraries: $(call objects,release,bench/repeats/libraries.c)
	$(call link)

.PHONY: bench-repeats

bench-repeats: test-setup ## Count what programs repeat in two clones, though the kernel has reseeded
	@tools/deps.sh libgnutls30:libgnutls.so.30 libgcrypt20:libgcrypt.so.20
	@$(MAKE) $(BUILD)/bench/libraries
	@$(PYTHON) -m bench.repeats_in_programs
