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
          '{ "ctr-aes-lib", NARROW_AES }', '{ "ctr-aes-lib" }',
          LOADING, "library_driver"),
    Break("A table-based driver counts as using AES instructions", "kmod/cipher_kernel.c",
          '{ "ctr(aes-generic)" }', '{ "ctr(aes-generic)", NARROW_AES }',
          LOADING, "table_based"),
    Break("A second soft dependency comes first", "kmod/backend.c",
          "#include <linux/slab.h>",
          '#include <linux/module.h>\n#include <linux/slab.h>\nMODULE_SOFTDEP("pre: vmgenid");',
          LOADING, "soft_dependency"),
    Break("The vector registers are used without being borrowed", "kmod/cipher_builtin.c",
          "FR_WITH_VECTORS(err = builtin->keystream(cipher, iv, out, len));",
          "err = builtin->keystream(cipher, iv, out, len);",
          "vm/vector_code.py", "a_read_keeps and builtin"),
    Break("A key is set without borrowing the vector registers", "kmod/cipher_builtin.c",
          "FR_WITH_VECTORS(err = builtin->set_key(cipher, key, key_len));",
          "err = builtin->set_key(cipher, key, key_len);",
          "vm/vector_code.py", "setting_a_key and builtin"),
]
# fmt: on
