// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "primitives.h"

const struct fr_builtin fr_builtins[] = {
#if defined(__x86_64__)
	{ &fr_aes_vaes512, FR_CPU_AESNI | FR_CPU_VAES | FR_CPU_AVX2 | FR_CPU_AVX512 },
	{ &fr_aes_vaes256, FR_CPU_AESNI | FR_CPU_VAES | FR_CPU_AVX2 },
	{ &fr_aes_aesni, FR_CPU_AESNI },
	{ &fr_chacha20_avx512, FR_CPU_AVX2 | FR_CPU_AVX512 },
	{ &fr_chacha20_avx2, FR_CPU_AVX2 },
	{ &fr_blake3_avx512, FR_CPU_AVX2 | FR_CPU_AVX512 },
	{ &fr_blake3_avx2, FR_CPU_AVX2 },
#elif defined(__AARCH64EL__)
	{ &fr_aes_armv8, FR_CPU_NEON | FR_CPU_ARM_AES },
	{ &fr_chacha20_neon, FR_CPU_NEON },
	{ &fr_blake3_neon, FR_CPU_NEON },
#endif
	{ &fr_aes_portable, 0 },
	{ &fr_chacha20_portable, 0 },
	{ &fr_blake3_portable, 0 },
	{ NULL, 0 },
};

int fr_arx_set_key(struct fr_cipher *cipher, const u8 *key, size_t key_len)
{
	for (size_t i = 0; i < key_len / 4; i++)
		cipher->schedule[i] = (u32)fr_opaque(fr_load_le32(key + 4 * i));
	return 0;
}
