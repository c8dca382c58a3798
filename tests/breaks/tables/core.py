"""Breaks in the generators."""

from tests.breaks.table import Break

DIFFERENTIAL = "unit/test_differential.c"

# fmt: off
BREAKS = [
    Break("No Update after a request", "core/ctr_drbg.c",
          "fr_store_le64(gen->key + i, fr_load_le64(next + i));", ";",
          "unit/test_generator.c", "a_request_leaves_nothing_of_its_key"),
    Break("A lost counter carry", "core/ctr_drbg.c",
          "\tfr_store_be64(result, sum.high);\n", "\tmemmove(result, v, 8);\n",
          DIFFERENTIAL, "aes_counter_carries"),
    Break("No key erasure", "core/key_erasure.c",
          "err = fr_cipher_keystream(&gen->cipher, block_0, gen->key, KEY_SIZE);", "(void)block_0;",
          DIFFERENTIAL, "chacha20_at_odd_lengths"),
    Break("Output after a cipher error", "core/generator.c",
          "\t\tfr_generator_wipe(gen);\n", "\t\t(void)gen;\n",
          "unit/test_generator.c", "an_error_at_any_cipher_call_fails_closed"),
    Break("A request's stack is not wiped", "core/generator.c",
          "fr_wipe_stack_unchecked(stack_depth);", "(void)stack_depth;",
          "ciphers/test_implementations.py", "a_generator_leaves_no_secret and release"),
    Break("A reseed leaves the additional input to the request", "core/policy.c",
          "additional = FR_NO_INPUT;", ";",
          "unit/test_policy.c", "a_reseed_takes_the_additional_input"),
]
# fmt: on
