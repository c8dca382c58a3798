// SPDX-License-Identifier: GPL-2.0 OR MIT
/* AES-CTR on 256 bits. */
#include "../compiler.h"

#ifdef FR_HAVE_VAES_AND_AVX512
#define VECTOR_BYTES 32
#define VECTOR_TARGET "avx2,aes,vaes"
#define AES_NARROW fr_aes_aesni

#include "ops.h"
#include "../vector/aes.h"

FR_DATA const struct fr_cipher_ops fr_aes_vaes256 = {
	.name = "aes-vaes256",
	.kind = FR_CIPHER_AES,
	.stack_depth = FR_STACK_DEPTH(832),
	.set_key = fr_aes_vector_set_key,
	.keystream = aes_keystream,
};
#endif
