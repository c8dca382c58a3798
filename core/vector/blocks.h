/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What ChaCha20 and BLAKE3 share. Their state is 16 vectors, one for each word, with a 64-byte
 * block in each lane; in memory the blocks lie one after another. Include ops.h first.
 */
#ifndef FR_VECTOR_BLOCKS_H
#define FR_VECTOR_BLOCKS_H

/* The output of one state. */
#define STATE_BYTES ((size_t)LANES * FR_ARX_BLOCK)

/* The block that each lane holds: the order that makes the transposition cheapest. */
VECTOR_INLINE vec block_numbers(void)
{
	return lane_numbers() % 4 * QUADS + lane_numbers() / 4;
}

/* Transposes the 4 by 4 words in each quad of four vectors. */
VECTOR_INLINE void transpose_words(vec x[4])
{
	vec low_02 = zip_low(x[0], x[2]), high_02 = zip_high(x[0], x[2]);
	vec low_13 = zip_low(x[1], x[3]), high_13 = zip_high(x[1], x[3]);

	x[0] = zip_low(low_02, low_13);
	x[1] = zip_high(low_02, low_13);
	x[2] = zip_low(high_02, high_13);
	x[3] = zip_high(high_02, high_13);
}

/* Puts the even quads of four vectors before the odd ones. Repeated, that transposes them. */
VECTOR_INLINE void unzip_quads(vec x[4])
{
#if QUADS > 1
	vec odd_01 = odd_quads(x[0], x[1]), odd_23 = odd_quads(x[2], x[3]);

	x[0] = even_quads(x[0], x[1]);
	x[1] = even_quads(x[2], x[3]);
	x[2] = odd_01;
	x[3] = odd_23;
#else
	(void)x;
#endif
}

/* See store_within() for @len and @tail. */
VECTOR_INLINE void store_blocks(u8 *out, size_t len, vec x[16], u32 tail[LANES])
{
	FR_UNROLL
	for (size_t i = 0; i < 16; i += 4)
		transpose_words(x + i);
	FR_UNROLL
	for (size_t i = 0; i < 4; i++) {
		vec row[4] = { x[i], x[4 + i], x[8 + i], x[12 + i] };

		unzip_quads(row);
		if (QUADS == 4)
			unzip_quads(row);
		FR_UNROLL
		for (size_t j = 0; j < 4; j++)
			store_within(out, len, 4 * i + j, row[j], tail);
	}
}

#endif
