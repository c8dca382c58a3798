// SPDX-License-Identifier: GPL-2.0 OR MIT
/* ChaCha20 of RFC 8439, a block at a time. */
#include "../scrub.h"

FR_INLINE u32 input(const u32 *key, const u8 *iv, u32 block, size_t i)
{
	if (i < 12)
		return i < 4 ? fr_chacha20_constants[i] : key[i - 4];
	return fr_load_le32(iv + 4 * (i - 12)) + (i == 12 ? block : 0);
}

static FR_NOINLINE void write_chacha20_block(const u32 *key, const u8 *iv, u32 block, u8 *out,
					     size_t len)
{
	u32 x[16];

	FR_UNROLL
	for (size_t i = 0; i < 16; i++)
		x[i] = input(key, iv, block, i);
	for (int round = 0; round < 20; round += 2) {
		FR_UNROLL
		for (size_t i = 0; i < 8; i++) {
			FR_ARX_MIX(FR_WORD_STEPS, x, i, 16, 12);
			FR_ARX_MIX(FR_WORD_STEPS, x, i, 8, 7);
		}
	}
	fr_reload_memory();
	FR_UNROLL
	for (size_t i = 0; i < 16; i++)
		x[i] += input(key, iv, block, i);
	fr_store_block(out, x, len);
}

static int chacha20_portable_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
				       size_t len)
{
	for (size_t done = 0; done < len; done += FR_ARX_BLOCK)
		write_chacha20_block(cipher->schedule, iv, (u32)(done / FR_ARX_BLOCK), out + done,
				     len - done);
	FR_SCRUB();
	return 0;
}

FR_DATA const struct fr_cipher_ops fr_chacha20_portable = {
	.name = "chacha20-portable",
	.kind = FR_CIPHER_CHACHA20,
	.stack_depth = FR_STACK_DEPTH(384),
	.set_key = fr_arx_set_key,
	.keystream = chacha20_portable_keystream,
};
