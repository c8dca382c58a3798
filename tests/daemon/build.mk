DAEMON_TESTS := $(BUILD)/tests/daemon
DAEMON_TOOLS := $(addprefix $(DAEMON_TESTS)/,fastrandd without_io_uring)
DAEMON_CLIENT := $(DAEMON_TESTS)/http_get
DAEMON_UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/daemon/test_*.c))
DAEMON_MOCK := $(DAEMON_TESTS)/mock_system.so
TEST_PRODUCTS += $(DAEMON_TOOLS) $(DAEMON_CLIENT) $(DAEMON_MOCK)

$(DAEMON_TOOLS) $(DAEMON_UNIT_TESTS): LIBS = $(DAEMON_LIBS)
$(DAEMON_UNIT_TESTS): $(call objects,sanitized,$(filter-out %/main.c,$(DAEMON_SOURCES)))

$(DAEMON_TESTS)/fastrandd: $(call objects,sanitized,$(DAEMON_SOURCES))
	$(call link,$(SANITIZERS))

$(DAEMON_TESTS)/without_io_uring: $(call objects,release,tests/daemon/without_io_uring.c daemon/ring.c)
	$(call link)

$(DAEMON_CLIENT): $(call objects,release,tests/daemon/http_get.c)
	$(call link)

$(call objects,release,tests/daemon/mock_system.c): EXTRA_FLAGS = -fPIC -U_FORTIFY_SOURCE
$(DAEMON_MOCK): LIBS = -ldl
$(DAEMON_MOCK): $(call objects,release,tests/daemon/mock_system.c)
	$(call link,-shared)
