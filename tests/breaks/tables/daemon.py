"""Breaks in the daemon."""

from tests.breaks.table import Break

# fmt: off
BREAKS = [
    Break("A health test off", "daemon/sources/health.c",
          "return HEALTH_PROPORTION;", "state->window_matches = 0;",
          "daemon/test_sources.py", "biased_source_fails_the_proportion_test"),
]
# fmt: on
