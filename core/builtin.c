// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "compiler.h"
#include "primitives.h"

FR_DATA const struct fr_builtin fr_builtins[] = {
#if defined(FR_HAVE_X86_VECTORS)
#ifdef FR_HAVE_VAES_AND_AVX512
	{ &fr_aes_vaes512, FR_CPU_AESNI | FR_CPU_VAES | FR_CPU_AVX2 | FR_CPU_AVX512 },
	{ &fr_aes_vaes256, FR_CPU_AESNI | FR_CPU_VAES | FR_CPU_AVX2 },
#endif
	{ &fr_aes_aesni, FR_CPU_AESNI },
#ifdef FR_HAVE_VAES_AND_AVX512
	{ &fr_chacha20_avx512, FR_CPU_AVX2 | FR_CPU_AVX512 },
#endif
	{ &fr_chacha20_avx2, FR_CPU_AVX2 },
#ifdef FR_HAVE_VAES_AND_AVX512
	{ &fr_blake3_avx512, FR_CPU_AVX2 | FR_CPU_AVX512 },
#endif
	{ &fr_blake3_avx2, FR_CPU_AVX2 },
#elif defined(FR_HAVE_ARM64_VECTORS)
	{ &fr_aes_armv8, FR_CPU_NEON | FR_CPU_ARM_AES },
	{ &fr_chacha20_neon, FR_CPU_NEON },
	{ &fr_blake3_neon, FR_CPU_NEON },
#endif
	{ &fr_aes_portable, 0 },
	{ &fr_chacha20_portable, 0 },
	{ &fr_blake3_portable, 0 },
	{ NULL, 0 },
};

_Static_assert(FR_ARRAY_SIZE(fr_builtins) <= FR_MAX_BUILTINS, "the list is within its bound");

int fr_arx_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	for (size_t i = 0; i < key_len / 4; i++)
		cipher->schedule[i] = fr_opaque_word(fr_load_le32(key + 4 * i));
	return 0;
}
