# The linters. FILES='a.c b.py' narrows all but lint-kmod to those files.
# Each bindings/*/build.mk adds its language's to BINDING_LINTERS, and what it generates to NOT_LINTED.

NEEDS_lint += clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck \
	sparse:sparse python3-venv:ensurepip.py

FILES ?= $(shell find * .ci -path build -prune -o -type f -print)
C_FILES = $(filter-out $(NOT_LINTED),$(filter %.c %.h %.cc %.hpp,$(FILES)))
# Kernel-only code needs the kernel's flags: sparse and W=1 cover it.
TIDY_FILES = $(filter-out kmod/% tests/vm/kmod/%,$(filter %.c,$(C_FILES)))
SHELL_FILES = $(filter %.sh %.bash .ci/run,$(FILES))
PYTHON_FILES = $(filter %.py %.pyi,$(FILES))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

.PHONY: lint lint-format lint-tidy lint-shell lint-python format

lint: ## Run every linter
	@tools/deps.sh $(NEEDS_build) $(NEEDS_guest) $(NEEDS_test) $(NEEDS_lint)
	@$(MAKE) lint-format lint-shell lint-python lint-tidy lint-kmod $(BINDING_LINTERS)

lint-format:
	@echo "  LINT    clang-format"
	@$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

lint-tidy:
	@echo "  LINT    clang-tidy"
	@echo $(TIDY_FILES) | xargs -r -P $(JOBS) -n 1 tools/tidy.sh $(BASE_FLAGS) $(TIDY_FLAGS)

lint-shell:
	@echo "  LINT    shellcheck"
	@$(if $(SHELL_FILES),shellcheck $(SHELL_FILES))

lint-python: $(VENV)/ready
	@echo "  LINT    ruff, mypy"
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff check -q $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff format -q --diff $(PYTHON_FILES))
	@$(if $(TYPED_FILES),$(VENV)/bin/mypy --no-error-summary $(TYPED_FILES))

format: $(VENV)/ready ## Reformat the C and Python sources
	@$(if $(C_FILES),clang-format -i $(C_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff check -q --select I --fix $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(VENV)/bin/ruff format -q $(PYTHON_FILES))

$(VENV)/ready: tools/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q -r $<
	@touch $@
