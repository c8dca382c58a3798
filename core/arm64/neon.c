// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ChaCha20 and BLAKE3 on NEON. */
#include "../compiler.h"

#ifdef FR_HAVE_ARM64_VECTORS
#include "ops.h"
#include "../vector/blake3.h"
#include "../vector/chacha20.h"

FR_DATA const struct fr_cipher_ops fr_chacha20_neon = {
	.name = "chacha20-neon",
	.kind = FR_CIPHER_CHACHA20,
	.stack_depth = FR_STACK_DEPTH(384),
	.set_key = fr_arx_set_key,
	.keystream = chacha20_keystream,
};

FR_DATA const struct fr_cipher_ops fr_blake3_neon = {
	.name = "blake3-neon",
	.kind = FR_CIPHER_BLAKE3,
	.stack_depth = FR_STACK_DEPTH(384),
	.set_key = fr_arx_set_key,
	.keystream = blake3_keystream,
};
#endif
