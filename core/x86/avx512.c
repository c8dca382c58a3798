// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ChaCha20 and BLAKE3 on 512 bits. */
#include "../compiler.h"

#ifdef FR_HAVE_VAES_AND_AVX512
#define VECTOR_BYTES 64
#define VECTOR_TARGET FR_TARGET_AVX512

#include "ops.h"
#include "../vector/blake3.h"
#include "../vector/chacha20.h"

FR_DATA const struct fr_cipher_ops fr_chacha20_avx512 = {
	.name = "chacha20-avx512",
	.kind = FR_CIPHER_CHACHA20,
	.stack_depth = FR_STACK_DEPTH(896),
	.set_key = fr_arx_set_key,
	.keystream = chacha20_keystream,
};

FR_DATA const struct fr_cipher_ops fr_blake3_avx512 = {
	.name = "blake3-avx512",
	.kind = FR_CIPHER_BLAKE3,
	.stack_depth = FR_STACK_DEPTH(704),
	.set_key = fr_arx_set_key,
	.keystream = blake3_keystream,
};
#endif
