/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* ChaCha20 on vectors of any width. Include ops.h first. */
#ifndef FR_VECTOR_CHACHA20_H
#define FR_VECTOR_CHACHA20_H

#include "blocks.h"

VECTOR_INLINE vec chacha20_input(const u32 *key, const u8 *iv, size_t done, size_t i)
{
	if (i == 12)
		return block_numbers() + (fr_load_le32(iv) + (u32)(done / FR_ARX_BLOCK));
	return splat(i < 4  ? fr_chacha20_constants[i] :
		     i < 12 ? key[i - 4] :
			      fr_load_le32(iv + 4 * (i - 12)));
}

VECTOR_INLINE void chacha20_start(vec x[16], const u32 *key, const u8 *iv, size_t done)
{
	FR_UNROLL
	for (size_t i = 0; i < 16; i++)
		x[i] = chacha20_input(key, iv, done, i);
}

VECTOR_INLINE size_t chacha20_finish(vec x[16], const u32 *key, const u8 *iv, u8 *out, size_t len,
				     size_t done, u32 tail[LANES])
{
	fr_reload_memory();
	FR_UNROLL
	for (size_t i = 0; i < 16; i++)
		x[i] += chacha20_input(key, iv, done, i);
	store_blocks(out + done, len - done, x, tail);
	return done + STATE_BYTES;
}

/* Writes the output of one state or a @pair at offset @done, and returns the offset after it. */
VECTOR_INLINE size_t chacha20_batch(const u32 *key, const u8 *iv, u8 *out, size_t len, size_t done,
				    u32 tail[LANES], bool pair)
{
	vec x[16] FR_UNINITIALIZED, y[16] FR_UNINITIALIZED;

	chacha20_start(x, key, iv, done);
	if (pair)
		chacha20_start(y, key, iv, done + STATE_BYTES);
	for (int round = 0; round < 20; round += 2) {
		FR_UNROLL
		for (size_t i = 0; i < 8; i++) {
			FR_ARX_MIX(VECTOR_STEPS, x, i, 16, 12);
			FR_ARX_MIX(VECTOR_STEPS, x, i, 8, 7);
			if (pair) {
				FR_ARX_MIX(VECTOR_STEPS, y, i, 16, 12);
				FR_ARX_MIX(VECTOR_STEPS, y, i, 8, 7);
			}
		}
	}
	done = chacha20_finish(x, key, iv, out, len, done, tail);
	return pair ? chacha20_finish(y, key, iv, out, len, done, tail) : done;
}

/* Not inlined, or the compiler would hoist the input out of the caller's loop onto the stack. */
static FR_NOINLINE VECTOR_CODE size_t chacha20_write(const u32 *key, const u8 *iv, u8 *out,
						     size_t len, size_t done)
{
	u32 tail[LANES] FR_UNINITIALIZED;

	if (ARX_PAIRS && len - done > STATE_BYTES)
		done = chacha20_batch(key, iv, out, len, done, tail, true);
	else
		done = chacha20_batch(key, iv, out, len, done, tail, false);
	if (done > len)
		store_tail(out, len, tail);
	return done;
}

static VECTOR_CODE int chacha20_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE],
					  u8 *out, size_t len)
{
	/* One block is bound by latency, where scalar code does as well or better. */
	if (len <= FR_ARX_BLOCK)
		return fr_chacha20_portable.keystream(cipher, iv, out, len);
	for (size_t done = 0; done < len;)
		done = chacha20_write(cipher->schedule, iv, out, len, done);
	FR_SCRUB();
	return 0;
}

#endif
