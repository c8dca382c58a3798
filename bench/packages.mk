RUST_BENCH_BUILD := build --quiet --locked --release -p programs --features rivals --bin bench
PYTHON_RIVALS := $(PYTHON_BUILD)/rivals

.PHONY: bench-packages

bench-packages: ## Time the packages against their languages' own generators
	@tools/deps.sh $(NEEDS_build) $(NEEDS_python)
	@$(MAKE) -j $(JOBS) $(call python_package,real) $(PYTHON_RIVALS)/ready $(if $(JDK),$(JAVA_PRODUCTS)) $(NODE_PRODUCTS) $(NODE_PROGRAMS)
	@$(if $(shell command -v go),go build -o $(BUILD)/bench/go ./bench/go)
	@$(if $(shell command -v go),CGO_ENABLED=0 go build -o $(BUILD)/bench/go-without-cgo ./bench/go)
	@$(if $(shell command -v cargo),$(CARGO_PLAIN) $(RUST_BENCH_BUILD))
	@$(if $(shell command -v cargo),$(CARGO_BACKEND) $(RUST_BENCH_BUILD))
	@PYTHONPATH=$(PYTHON_BUILD)/real:$(PYTHON_RIVALS) $(PYTHON) -m bench.packages

$(PYTHON_RIVALS)/ready: bench/requirements.txt
	$(pip_install)
