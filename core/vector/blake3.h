/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* BLAKE3's keystream on vectors of any width. Include ops.h first. */
#ifndef FR_VECTOR_BLAKE3_H
#define FR_VECTOR_BLAKE3_H

#include "../blake3_impl.h"
#include "blocks.h"

VECTOR_INLINE void blake3_start(vec x[16], const u32 key[8], u64 first_counter)
{
	FR_UNROLL
	for (size_t i = 0; i < 8; i++)
		x[i] = splat(key[i]);
	FR_UNROLL
	for (size_t i = 0; i < 4; i++)
		x[8 + i] = splat(fr_blake3_iv[i]);
	x[12] = block_numbers() + (u32)first_counter;
	x[13] = ((~x[12] & (u32)first_counter) >> 31) + (u32)(first_counter >> 32);
	x[14] = splat(0);
	x[15] = splat(FR_BLAKE3_KEYSTREAM_FLAGS);
}

/* On @x, and on @y unless it is NULL. The message is all zeros, which saves a seventh of the work. */
VECTOR_INLINE void blake3_rounds(vec x[16], vec *y)
{
	for (size_t round = 0; round < FR_BLAKE3_ROUNDS; round++) {
		FR_UNROLL
		for (size_t i = 0; i < 8; i++) {
			FR_ARX_MIX(VECTOR_STEPS, x, i, 16, 20);
			FR_ARX_MIX(VECTOR_STEPS, x, i, 24, 25);
			if (y) {
				FR_ARX_MIX(VECTOR_STEPS, y, i, 16, 20);
				FR_ARX_MIX(VECTOR_STEPS, y, i, 24, 25);
			}
		}
	}
}

/* Writes a state's output at offset @done, and returns the offset after it. */
VECTOR_INLINE size_t blake3_finish(vec x[16], const u32 cv[8], u8 *out, size_t len, size_t done,
				   u32 tail[LANES])
{
	fr_reload_memory();
	FR_UNROLL
	for (size_t i = 0; i < 8; i++) {
		x[i] ^= x[8 + i];
		x[8 + i] ^= cv[i];
	}
	store_blocks(out + done, len - done, x, tail);
	return done + STATE_BYTES;
}

/* Not inlined, or the compiler would hoist the key out of the caller's loop onto the stack. */
static FR_NOINLINE VECTOR_CODE size_t blake3_write(const u32 *key, const u8 *iv, u8 *out,
						   size_t len, size_t done)
{
	u64 counter = fr_load_le64(iv) + done / FR_ARX_BLOCK;
	vec x[16] FR_UNINITIALIZED, y[16] FR_UNINITIALIZED;
	u32 tail[LANES] FR_UNINITIALIZED;

	blake3_start(x, key, counter);
	if (ARX_PAIRS && len - done > STATE_BYTES) {
		blake3_start(y, key, counter + LANES);
		blake3_rounds(x, y);
		done = blake3_finish(x, key, out, len, done, tail);
		done = blake3_finish(y, key, out, len, done, tail);
	} else {
		blake3_rounds(x, NULL);
		done = blake3_finish(x, key, out, len, done, tail);
	}
	if (done > len)
		store_tail(out, len, tail);
	return done;
}

static VECTOR_CODE int blake3_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
					size_t len)
{
	/* One block is bound by latency, where scalar code does as well or better. */
	if (len <= FR_ARX_BLOCK)
		return fr_blake3_portable.keystream(cipher, iv, out, len);
	for (size_t done = 0; done < len;)
		done = blake3_write(cipher->schedule, iv, out, len, done);
	FR_SCRUB();
	return 0;
}

#endif
