"""Breaks in the module's choice of ciphers."""

from tests.breaks.table import Break

LOADING = "vm/test_loading.py"

# fmt: off
BREAKS = [
    Break("A failed self-test is ignored", "core/selftest.c",
          "err = -EBADMSG;", "err = 0;",
          LOADING, "one_wrong_bit_in_the_self_test"),
    Break("A driver that may sleep is used", "kmod/cipher_kernel.c",
          "known = look_up_driver(backend->driver);",
          "known = look_up_driver(backend->driver) ?: known_drivers;",
          LOADING, "may_sleep"),
    Break("A cipher that the kernel lacks refuses the load", "kmod/backend.c",
          "err == -ENOENT || fr_is_passed_over(err)", "fr_is_passed_over(err)",
          LOADING, "the_kernel_lacks"),
    Break("ctr-aes-lib counts as table-based", "kmod/cipher_kernel.c",
          '{ "ctr-aes-lib", true }', '{ "ctr-aes-lib" }',
          LOADING, "library_driver"),
    Break("A table-based driver counts as using AES instructions", "kmod/cipher_kernel.c",
          '{ "ctr(aes-generic)" }', '{ "ctr(aes-generic)", true }',
          LOADING, "table_based"),
]
# fmt: on
