// SPDX-License-Identifier: GPL-2.0 OR MIT
/* AES-CTR on 128 bits, and the key expansion for every width. */
#include "../compiler.h"

#ifdef FR_HAVE_X86_VECTORS
#define VECTOR_BYTES 16
#define VECTOR_TARGET "ssse3,aes"

#include "ops.h"
#include "../vector/aes.h"
#include "../vector/aes_key.h"

FR_DATA const struct fr_cipher_ops fr_aes_aesni = {
	.name = "aes-aesni",
	.kind = FR_CIPHER_AES,
	.stack_depth = FR_STACK_DEPTH(448),
	.set_key = fr_aes_vector_set_key,
	.keystream = aes_keystream,
};
#endif
