# Users build the package with pip. For the tests and the benchmark it is made from the library's
# objects instead, which takes a second.
NEEDS_python := python3-dev:/usr/bin/python3-config python3-pip:pip.py python3-venv:ensurepip.py
NEEDS_test += $(NEEDS_python)

PYTHON_INCLUDE := $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))' \
	2>/dev/null)
PYTHON_BUILD := $(BUILD)/python
PYTHON_OBJECTS := $(call objects,library,$(wildcard bindings/python/native/*.c))
PYTHON_MODULES := $(wildcard bindings/python/libfastrand/*.py)
TIDY_FLAGS += -isystem $(PYTHON_INCLUDE)

# $(call python_package,FOLDER) names the files of a package that can be imported from FOLDER.
python_package = $(addprefix $(PYTHON_BUILD)/$(1)/libfastrand/,_native.abi3.so \
	$(notdir $(PYTHON_MODULES)))

# Without Python's headers the tests are skipped. `real` is the package; `mocked` has mock.h inside.
ifneq ($(wildcard $(PYTHON_INCLUDE)/Python.h),)
TEST_PRODUCTS += $(call python_package,real) $(call python_package,mocked) \
	$(PYTHON_BUILD)/numpy/ready
endif

$(PYTHON_OBJECTS): EXTRA_FLAGS = -isystem $(PYTHON_INCLUDE)

# The library's variables are set by files that are read later.
.SECONDEXPANSION:

$(PYTHON_BUILD)/real/libfastrand/_native.abi3.so: $(PYTHON_OBJECTS) $$(LIB_OBJECTS)
	$(call link,-shared -pthread -Xlinker --version-script=bindings/python/native/exports.map)

$(PYTHON_BUILD)/mocked/libfastrand/_native.abi3.so: $(PYTHON_OBJECTS) $$(LIB_OBJECTS) \
		$$(call lib_test_objects,mock)
	$(call link,-shared -pthread $(LIB_MOCK_FLAGS)) -Wl,-Bsymbolic

$(PYTHON_BUILD)/real/%.py: bindings/python/%.py
	@install -D -m 644 $< $@

$(PYTHON_BUILD)/mocked/%.py: bindings/python/%.py
	@install -D -m 644 $< $@

define pip_install
@echo "  PIP     $(@D)"
@$(PYTHON) -m pip install -q --no-compile --no-warn-conflicts --root-user-action=ignore --upgrade --target $(@D) -r $<
@touch $@
endef

$(PYTHON_BUILD)/numpy/ready: tests/bindings/python/requirements.txt
	$(pip_install)

.PHONY: wheel

wheel: $(VENV)/ready ## Pack the Python package, as an sdist and a wheel, into build/python/dist/
	@rm -rf $(PYTHON_BUILD)/dist $(PYTHON_BUILD)/source && mkdir -p $(PYTHON_BUILD)
	@cp -RL bindings/python $(PYTHON_BUILD)/source
	@$(VENV)/bin/python -m build --outdir $(PYTHON_BUILD)/dist $(PYTHON_BUILD)/source >/dev/null
	@ls $(PYTHON_BUILD)/dist/*
