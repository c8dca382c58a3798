// SPDX-License-Identifier: GPL-2.0 OR MIT
/* AES-CTR on ARMv8's AES instructions. */
#include "../compiler.h"

#ifdef FR_HAVE_ARM64_VECTORS
#include "ops.h"
#include "../vector/aes.h"
#include "../vector/aes_key.h"

FR_DATA const struct fr_cipher_ops fr_aes_armv8 = {
	.name = "aes-armv8",
	.kind = FR_CIPHER_AES,
	.stack_depth = FR_STACK_DEPTH(448),
	.set_key = fr_aes_vector_set_key,
	.keystream = aes_keystream,
};
#endif
