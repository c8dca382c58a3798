/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* BLAKE3's constants, and what its tree asks of the portable compression function. */
#ifndef FR_BLAKE3_IMPL_H
#define FR_BLAKE3_IMPL_H

#include "primitives.h"

#define FR_BLAKE3_CHUNK 1024
#define FR_BLAKE3_ROUNDS 7

enum fr_blake3_flag {
	FR_BLAKE3_CHUNK_START = 1 << 0,
	FR_BLAKE3_CHUNK_END = 1 << 1,
	FR_BLAKE3_PARENT = 1 << 2,
	FR_BLAKE3_ROOT = 1 << 3,
	FR_BLAKE3_KEYED_HASH = 1 << 4,
	FR_BLAKE3_DERIVE_KEY_CONTEXT = 1 << 5,
	FR_BLAKE3_DERIVE_KEY_MATERIAL = 1 << 6,
};

/* The cipher is the keyed hash of the empty message, whose one block has these flags. */
#define FR_BLAKE3_KEYSTREAM_FLAGS \
	(FR_BLAKE3_CHUNK_START | FR_BLAKE3_CHUNK_END | FR_BLAKE3_ROOT | FR_BLAKE3_KEYED_HASH)

FR_TABLE u32 fr_blake3_iv[8] = { 0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
				 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19 };

/* The input of one compression. */
struct fr_blake3_node {
	u32 cv[8];
	u32 block[16];
	u64 counter;
	u32 block_len;
	u32 flags;
};

/* @cv may point into @node. */
FR_PRIVATE void fr_blake3_compress(const struct fr_blake3_node *node, u32 cv[8]);
/* Output from block number @root->counter on. */
FR_PRIVATE void fr_blake3_expand(const struct fr_blake3_node *root, u8 *out, size_t len);

#endif
