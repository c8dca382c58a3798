"""Breaks in the module's choice of ciphers."""

from tests.breaks.table import Break

LOADING = "vm/test_loading.py"

# fmt: off
BREAKS = [
    Break("A failed self-test is ignored", "core/selftest.c",
          "err = -EBADMSG;", "err = 0;",
          LOADING, "one_wrong_bit_in_the_self_test"),
]
# fmt: on
