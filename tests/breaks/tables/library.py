"""Breaks in the library."""

from tests.breaks.table import Break

# fmt: off
BREAKS = [
    Break("Modulo bias", "lib/numbers.c",
          "while (is_rejected(word, bound));", "while (0);",
          "lib/test_api.py", "a_bound_that_shows_bias"),
    Break("No wipe on fork", "lib/memory.c",
          "MADV_WIPEONFORK))", "MADV_NORMAL))",
          "lib/test_process.py", "raw_clone_repeats_nothing"),
    Break("A fork in mid-request goes unnoticed", "lib/forks.c",
          "return begun != mark;", "return mark != mark + 0 * begun;",
          "lib/test_process.py", "a_fork_within_a_request"),
]
# fmt: on
