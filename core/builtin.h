/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The builtin ciphers, and what each needs of the CPU. */
#ifndef FR_BUILTIN_H
#define FR_BUILTIN_H

#include "cipher.h"

/* Each bit means that both the CPU and the operating system support the instructions. */
enum fr_cpu_feature {
	FR_CPU_AESNI = 1 << 0, /* with SSSE3 */
	FR_CPU_AVX2 = 1 << 1,
	FR_CPU_AVX512 = 1 << 2, /* F, BW and VL */
	FR_CPU_VAES = 1 << 3,
	FR_CPU_NEON = 1 << 4,
	FR_CPU_ARM_AES = 1 << 5,
};

#define FR_CPU_ANY_AES (FR_CPU_AESNI | FR_CPU_VAES | FR_CPU_ARM_AES)

struct fr_builtin {
	const struct fr_cipher_ops *ops;
	/* The fr_cpu_feature bits it runs on. With none, it uses no vector register. */
	u32 needs;
};

FR_EXTERN const struct fr_cipher_ops fr_aes_portable, fr_chacha20_portable, fr_blake3_portable;

#define FR_MAX_BUILTINS 32

/* Fastest first within each kind, ending with a portable one. The last entry has no ops. */
FR_EXTERN const struct fr_builtin fr_builtins[];

static inline bool fr_builtin_runs_on(const struct fr_builtin *builtin, u32 cpu_features)
{
	return !(builtin->needs & ~cpu_features);
}

#ifndef __KERNEL__
FR_PRIVATE u32 fr_cpu_features(void);
#endif

#endif
