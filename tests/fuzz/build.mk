FUZZ_SECONDS ?= 20
FUZZ_FOLDER := $(BUILD)/tests/fuzz
FUZZED_SOURCES := tests/fuzz/parsers.c cli/parse.c lib/api/text.c common/escape.c \
	$(addprefix daemon/,config/config.c config/file.c config/line.c config/value.c \
		log.c outbox.c sources/health.c thread.c)
FUZZ_PROGRAMS := $(FUZZ_FOLDER)/test_properties $(FUZZ_FOLDER)/fuzzer

.PHONY: fuzz

# A corpus stays in the build folder, so each run carries on from the last.
fuzz: ## Run libFuzzer on each parser for FUZZ_SECONDS (P='size config' picks some)
	@tools/deps.sh $(NEEDS_build) clang:clang
	@tools/deps.sh libclang-rt-dev:$$(clang -print-resource-dir)/lib/linux/libclang_rt.fuzzer-$$(uname -m).a
	@$(MAKE) -j $(JOBS) $(FUZZ_FOLDER)/fuzzer
	@cd $(FUZZ_FOLDER) && for parser in $(or $(P),$$(./fuzzer)); do \
		mkdir -p corpus/$$parser; \
		PARSER=$$parser ./fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=512 -timeout=20 \
			corpus/$$parser 2>$$parser.log || { tail -n 40 $$parser.log; exit 1; }; \
		echo "$$parser: $$(tail -n 1 $$parser.log)"; \
	done

$(FUZZ_PROGRAMS): private LIBS = -lgmp -lm -pthread
$(FUZZ_PROGRAMS): $(filter-out %/lib/api/text.o,$(LIB_OBJECTS))
$(FUZZ_FOLDER)/test_properties: $(call objects,sanitized,$(FUZZED_SOURCES))

$(FUZZ_FOLDER)/fuzzer $(BUILD)/obj/fuzz/%.o: private override CC := clang
$(FUZZ_FOLDER)/fuzzer: $(call objects,fuzz,tests/fuzz/fuzzer.c $(FUZZED_SOURCES))
	$(call link,$(SANITIZERS) -fsanitize=fuzzer)

$(BUILD)/obj/fuzz/%.o: %.c VERSION
	$(call compile,$(SANITIZERS) -fsanitize=fuzzer-no-link)
