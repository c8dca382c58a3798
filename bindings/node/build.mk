# Users build the addon with npm. For the tests and the benchmark it is made from the library's objects.
NODE_BUILD := $(BUILD)/node
NODE_PACKAGE := $(NODE_BUILD)/node_modules/libfastrand
NODE_PRODUCTS := $(NODE_PACKAGE)/bindings/node/fastrand.node \
	$(addprefix $(NODE_PACKAGE)/,package.json $(wildcard bindings/node/*.js bindings/node/*.ts))
# Copies, since within the checkout "libfastrand" names the checkout itself.
NODE_PROGRAMS := $(addprefix $(NODE_BUILD)/programs/,bench/node.js $(wildcard tests/bindings/node/*js))
# The linters, and the packages that the tests try.
NODE_TOOLS := $(NODE_BUILD)/tools
JS_FILES = $(filter %.js %.mjs %.ts,$(FILES))
HAVE_NPM := $(shell command -v npm)

TEST_PRODUCTS += $(if $(HAVE_NPM),$(NODE_PRODUCTS) $(NODE_PROGRAMS) $(NODE_TOOLS)/ready)

.SECONDEXPANSION:
$(NODE_PACKAGE)/bindings/node/fastrand.node: $(call objects,library,bindings/node/native/addon.c) $$(LIB_OBJECTS)
	$(call link,-shared -pthread -Xlinker -znodelete)

$(filter-out %.node,$(NODE_PRODUCTS)): $(NODE_PACKAGE)/%: %
	@install -D -m 644 $< $@

$(NODE_PROGRAMS): $(NODE_BUILD)/programs/%: %
	@install -D -m 644 $< $@ && echo '{}' >$(NODE_BUILD)/programs/package.json

$(NODE_TOOLS)/ready: $(wildcard tools/node/*)
	@echo "  NPM     $(@D)"
	@mkdir -p $(@D) && cp $^ $(@D) && cd $(@D) && npm install --silent --ignore-scripts --no-audit --no-fund
	@touch $@

.PHONY: npm node-version lint-node format-node

npm: ## Pack the Node package, C sources included, into build/node/
	@mkdir -p $(NODE_BUILD) && npm pack --silent --pack-destination $(NODE_BUILD) >/dev/null
	@ls $(NODE_BUILD)/libfastrand-$(VERSION).tgz

sync-bindings: node-version
node-version:
	@sed -i 's/^\(  "version": \).*/\1"$(VERSION)",/' package.json

BINDING_LINTERS += lint-node
ifeq ($(HAVE_NPM),)
lint-node:
	@echo "  SKIP    ESLint, Prettier, tsc: there is no npm"
else
PRETTIER := $(NODE_TOOLS)/node_modules/.bin/prettier --log-level warn --print-width 100

lint-node: $(NODE_TOOLS)/ready
	@echo "  LINT    ESLint, Prettier, tsc"
	@$(if $(JS_FILES),$(PRETTIER) --check $(JS_FILES))
	@$(if $(JS_FILES),$(NODE_TOOLS)/node_modules/.bin/eslint -c $(NODE_TOOLS)/eslint.config.js $(filter %js,$(JS_FILES)))
	@$(NODE_TOOLS)/node_modules/.bin/tsc --noEmit --strict --module node16 --target es2022 \
		--typeRoots $(NODE_TOOLS)/node_modules/@types tests/bindings/node/types.ts

format: format-node
format-node: $(NODE_TOOLS)/ready
	@$(if $(JS_FILES),$(PRETTIER) --write $(JS_FILES))
endif
