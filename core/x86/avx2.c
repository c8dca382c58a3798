// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ChaCha20 and BLAKE3 on 256 bits. */
#include "../compiler.h"

#ifdef FR_HAVE_X86_VECTORS
#define VECTOR_BYTES 32
#define VECTOR_TARGET "avx2"

#include "ops.h"
#include "../vector/blake3.h"
#include "../vector/chacha20.h"

FR_DATA const struct fr_cipher_ops fr_chacha20_avx2 = {
	.name = "chacha20-avx2",
	.kind = FR_CIPHER_CHACHA20,
	.stack_depth = FR_STACK_DEPTH(576),
	.set_key = fr_arx_set_key,
	.keystream = chacha20_keystream,
};

FR_DATA const struct fr_cipher_ops fr_blake3_avx2 = {
	.name = "blake3-avx2",
	.kind = FR_CIPHER_BLAKE3,
	.stack_depth = FR_STACK_DEPTH(576),
	.set_key = fr_arx_set_key,
	.keystream = blake3_keystream,
};
#endif
