"""Breaks in the daemon."""

from tests.breaks.table import Break

# fmt: off
BREAKS = [
    Break("A health test off", "daemon/sources/health.c",
          "return HEALTH_PROPORTION;", "state->window_matches = 0;",
          "daemon/test_sources.py", "biased_source_fails_the_proportion_test"),
    Break("Daemon: a failure hidden by the next state", "daemon/sources/source.c",
          "if (status->state == SOURCE_FAILED && state", "if (0 && state",
          "daemon/test_sources.py", "stays_failed and end_the_file"),
    Break("Daemon: a failure hidden by a reload", "daemon/seedd.c",
          "if (source && old)", "if (0)",
          "daemon/test_sources.py", "stays_failed and another_claim"),
    Break("Daemon: the main thread writes the log", "daemon/log.c",
          "if (outbox.started)", "if (0)",
          "daemon/test_isolation.py", "stalled_log_reader"),
    Break("Daemon: the main thread notifies systemd", "daemon/notify.c",
          "outbox_post(&outbox, state);", "deliver_state(state, 0);",
          "daemon/test_isolation.py", "stalled_service_manager"),
    Break("Daemon: the main thread reads the configuration", "daemon/main.c",
          "err = loop_call(&request, load_config);",
          "err = 0, finish_reload(NULL, load_config(&request));",
          "daemon/test_isolation.py", "reload_that_hangs"),
    Break("Daemon: clients take every descriptor", "daemon/stats/clients.c",
          "size_t share = count_share();", "size_t share = MAX_CLIENTS_PER_LISTENER;",
          "daemon/test_isolation.py", "clients_leave_descriptors and tcp"),
    Break("Daemon: accept retried at once", "daemon/stats/clients.c",
          "#define ACCEPT_RETRY_MS 100", "#define ACCEPT_RETRY_MS 0",
          "daemon/test_isolation.py", "no_descriptor_at_all"),
    Break("Daemon: clients take a whole processor", "daemon/stats/http.c",
          "if (used_ms >= CPU_ALLOWANCE_MS)", "if (0)",
          "daemon/test_isolation.py", "clients_that_never_pause"),
]
# fmt: on
