// SPDX-License-Identifier: GPL-2.0 OR MIT
/* BLAKE3's compression function, a block at a time. */
#include "../blake3_impl.h"
#include "../scrub.h"

/* The order in which each round reads the block's words. */
FR_TABLE u8 fr_blake3_order[FR_BLAKE3_ROUNDS][16] = {
	{ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 },
	{ 2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8 },
	{ 3, 4, 10, 12, 13, 2, 7, 14, 6, 5, 9, 0, 11, 15, 8, 1 },
	{ 10, 7, 12, 9, 14, 3, 13, 15, 4, 0, 11, 2, 5, 8, 1, 6 },
	{ 12, 13, 9, 11, 15, 10, 14, 8, 7, 2, 5, 3, 0, 1, 6, 4 },
	{ 9, 14, 11, 5, 8, 12, 15, 1, 13, 3, 0, 10, 2, 6, 4, 7 },
	{ 11, 15, 5, 0, 1, 9, 8, 6, 14, 10, 2, 12, 3, 4, 7, 13 },
};

/* Through a pointer: a kernel's bounds check here would spill the whole state around its call. */
FR_INLINE size_t fr_blake3_word(size_t round, size_t position)
{
	const u8(*orders)[16] = fr_blake3_order;
	const u8 *order = orders[round];

	return order[position];
}

/* No @message means all zeros. */
FR_INLINE void compress(const u32 cv[8], const u32 *message, u64 counter, u32 block_len, u32 flags,
			u8 *out, size_t len)
{
	u32 x[16];

	FR_UNROLL
	for (size_t i = 0; i < 12; i++)
		x[i] = i < 8 ? cv[i] : fr_blake3_iv[i - 8];
	x[12] = (u32)counter;
	x[13] = (u32)(counter >> 32);
	x[14] = block_len;
	x[15] = flags;
	for (size_t round = 0; round < FR_BLAKE3_ROUNDS; round++) {
		FR_UNROLL
		for (size_t i = 0; i < 8; i++) {
			if (message)
				x[i % 4] += message[fr_blake3_word(round, 2 * i)];
			FR_ARX_MIX(FR_WORD_STEPS, x, i, 16, 20);
			if (message)
				x[i % 4] += message[fr_blake3_word(round, 2 * i + 1)];
			FR_ARX_MIX(FR_WORD_STEPS, x, i, 24, 25);
		}
	}
	fr_reload_memory();
	FR_UNROLL
	for (size_t i = 0; i < 8; i++) {
		x[i] ^= x[8 + i];
		x[8 + i] ^= cv[i];
	}
	fr_store_block(out, x, len);
}

static FR_NOINLINE void write_node(const struct fr_blake3_node *node, u64 counter, u8 *out,
				   size_t len)
{
	compress(node->cv, node->block, counter, node->block_len, node->flags, out, len);
}

void fr_blake3_compress(const struct fr_blake3_node *node, u32 cv[8])
{
	write_node(node, node->counter, (u8 *)cv, 32);
	for (size_t i = 0; i < 8; i++)
		cv[i] = fr_load_le32((u8 *)&cv[i]);
}

void fr_blake3_expand(const struct fr_blake3_node *root, u8 *out, size_t len)
{
	for (size_t done = 0; done < len; done += FR_ARX_BLOCK)
		write_node(root, root->counter + done / FR_ARX_BLOCK, out + done, len - done);
	FR_SCRUB();
}

static FR_NOINLINE void write_blake3_block(const u32 *key, u64 counter, u8 *out, size_t len)
{
	compress(key, NULL, counter, 0, FR_BLAKE3_KEYSTREAM_FLAGS, out, len);
}

static int blake3_portable_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
				     size_t len)
{
	u64 counter = fr_load_le64(iv);

	for (size_t done = 0; done < len; done += FR_ARX_BLOCK)
		write_blake3_block(cipher->schedule, counter++, out + done, len - done);
	FR_SCRUB();
	return 0;
}

FR_DATA const struct fr_cipher_ops fr_blake3_portable = {
	.name = "blake3-portable",
	.kind = FR_CIPHER_BLAKE3,
	.stack_depth = FR_STACK_DEPTH(384),
	.set_key = fr_arx_set_key,
	.keystream = blake3_portable_keystream,
};
