GO_FILES = $(filter %.go,$(FILES))
GO_PACKAGES := . ./bindings/go/... ./tests/bindings/go ./bench/go ./examples/go

.PHONY: go-module lint-go format-go

go-module: ## Pack the Go module, as a zip in a module proxy, into build/go/proxy/
	@$(PYTHON) bindings/go/module_zip.py $(BUILD)/go/proxy

BINDING_LINTERS += lint-go
lint-go:
ifeq ($(shell command -v go),)
	@echo "  SKIP    gofmt, go vet: there is no go"
else
	@echo "  LINT    gofmt, go vet"
	@$(if $(GO_FILES),! gofmt -d $(GO_FILES) 2>&1 | grep .)
	@go vet $(GO_PACKAGES) && CGO_ENABLED=0 go vet $(GO_PACKAGES)
	@go vet examples/device.go && go vet bench/native/chacha8.go

format: format-go
format-go:
	@$(if $(GO_FILES),gofmt -w $(GO_FILES))
endif
