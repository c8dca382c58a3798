// SPDX-License-Identifier: GPL-2.0 OR MIT
/* AES-CTR on 512 bits. */
#include "../compiler.h"

#ifdef FR_HAVE_VAES_AND_AVX512
#define VECTOR_BYTES 64
#define VECTOR_TARGET FR_TARGET_AVX512 ",aes,vaes"
#define AES_NARROW fr_aes_aesni

#include "ops.h"
#include "../vector/aes.h"

FR_DATA const struct fr_cipher_ops fr_aes_vaes512 = {
	.name = "aes-vaes512",
	.kind = FR_CIPHER_AES,
	.stack_depth = FR_STACK_DEPTH(1024),
	.set_key = fr_aes_vector_set_key,
	.keystream = aes_keystream,
};
#endif
