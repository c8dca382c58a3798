/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* AES-CTR on AES instructions of any width, a block in each quad. Include ops.h first. */
#ifndef FR_VECTOR_AES_H
#define FR_VECTOR_AES_H

/* Eight just cover the instruction's latency. Given the registers, 16 gain 8% on Zen 5. */
#define GROUP_VECTORS (VECTOR_BYTES == 64 ? 16 : 8)
#define GROUP_BYTES ((size_t)GROUP_VECTORS * VECTOR_BYTES)
/* The groups of a batch share one step of the counter. */
#define BATCH_VECTORS 16
#define BATCH_BLOCKS ((size_t)BATCH_VECTORS * QUADS)
#define MAX_ROUNDS 14
/* Up to here a block at a time is faster. */
#define AES_SHORT_CALL 64
/* What every request asks for besides its output: the next key and counter. */
#define UPDATE_BLOCKS 3

VECTOR_INLINE vec round_key(const struct fr_cipher *cipher, size_t round)
{
	return load_to_every_quad(cipher->schedule + 4 * round);
}

/* The counter block, as encrypt() wants it. */
VECTOR_INLINE vec counter_block(const struct fr_cipher *cipher, struct fr_counter counter)
{
	vec block =
		join_in_every_quad(__builtin_bswap64(counter.high), __builtin_bswap64(counter.low));

	return AES_FIRST_ROUND_KEY ? block ^ round_key(cipher, 0) : block;
}

VECTOR_INLINE void encrypt(const struct fr_cipher *cipher, size_t rounds, vec *blocks, size_t count)
{
	vec key, previous_key;

	FR_UNROLL
	for (size_t round = 0; round < MAX_ROUNDS - 1; round++) {
		if ((round == 9 || round == 11) && __builtin_expect(round == rounds - 1, 0))
			break;
		key = round_key(cipher, round + AES_FIRST_ROUND_KEY);
		FR_UNROLL
		for (size_t i = 0; i < GROUP_VECTORS; i++)
			if (i < count)
				blocks[i] = aes_round(blocks[i], key);
	}
	previous_key = round_key(cipher, rounds - 1);
	key = round_key(cipher, rounds);
	FR_UNROLL
	for (size_t i = 0; i < GROUP_VECTORS; i++)
		if (i < count)
			blocks[i] = aes_last_round(blocks[i], previous_key, key);
}

VECTOR_INLINE void select_blocks(vec *blocks, vec below, vec change, const vec *selectors)
{
	FR_UNROLL
	for (size_t i = 0; i < GROUP_VECTORS; i++)
		blocks[i] = below ^ (change & selectors[i]);
}

/* Returns whether the output ended within the group. */
VECTOR_INLINE bool store_group(u8 *out, size_t len, const vec *blocks, u32 tail[LANES])
{
	if (__builtin_expect(len < GROUP_BYTES, 0)) {
		FR_UNROLL
		for (size_t i = 0; i < GROUP_VECTORS; i++)
			store_within(out, len, i, blocks[i], tail);
		store_tail(out, len, tail);
		return true;
	}
	FR_UNROLL
	for (size_t i = 0; i < GROUP_VECTORS; i++)
		store(out + i * VECTOR_BYTES, blocks[i]);
	return false;
}

/*
 * The counter is secret, so its carries take no branch; and vector arithmetic would slow the AES.
 * A batch's counters lie between two multiples of BATCH_BLOCKS, which scalar code computes. Each
 * block takes its upper bits from one of the two, and has low bits of its own. Which one, and which
 * low bits, is the same in every batch: a selector holds both.
 */
VECTOR_INLINE void run_batches(const struct fr_cipher *cipher, size_t rounds, const u8 *iv, u8 *out,
			       size_t len)
{
	static const u32 last_byte_low_bits[4] = { 0, 0, 0, (BATCH_BLOCKS - 1) << 24 };
	const vec low_bits = load_to_every_quad(last_byte_low_bits);
	struct fr_counter multiple = fr_counter_load(iv);
	u32 skew = multiple.low % BATCH_BLOCKS, tail[LANES] FR_UNINITIALIZED;
	/* Counted in the top byte, from where a position past the batch's end sets the sign. */
	vec first_position = splat((skew + 128 - BATCH_BLOCKS) << 24);
	vec selectors[BATCH_VECTORS] FR_UNINITIALIZED, below, above;

	FR_UNROLL
	for (u32 i = 0; i < BATCH_VECTORS; i++) {
		vec position = first_position + ((lane_numbers() / 4 + i * QUADS) << 24);
		vec carried = (vec)((signed_vec)position >> 31);

		selectors[i] = (carried & ~low_bits) | (position & low_bits);
	}
	multiple.low -= skew;
	below = counter_block(cipher, multiple);
	multiple = fr_counter_add(multiple, BATCH_BLOCKS);
	above = counter_block(cipher, multiple);

	for (; len; out += GROUP_BYTES, len -= GROUP_BYTES) {
		vec blocks[GROUP_VECTORS] FR_UNINITIALIZED;
		vec change = (below ^ above) | low_bits;

#if BATCH_VECTORS > GROUP_VECTORS
		select_blocks(blocks, below, change, selectors);
		encrypt(cipher, rounds, blocks, GROUP_VECTORS);
		if (store_group(out, len, blocks, tail))
			return;
		out += GROUP_BYTES;
		len -= GROUP_BYTES;
#endif
		select_blocks(blocks, below, change, selectors + BATCH_VECTORS - GROUP_VECTORS);
		/* A batch ahead, so that the next one need not wait for it. */
		below = above;
		multiple = fr_counter_add(multiple, BATCH_BLOCKS);
		above = counter_block(cipher, multiple);
		encrypt(cipher, rounds, blocks, GROUP_VECTORS);
		if (store_group(out, len, blocks, tail))
			return;
	}
}

static FR_NOINLINE VECTOR_CODE void write_batches(const struct fr_cipher *cipher, const u8 *iv,
						  u8 *out, size_t len)
{
	run_batches(cipher, cipher->rounds, iv, out, len);
}

/* The usual key size without the tests for the others. On wider vectors gcc spills in this loop. */
static FR_NOINLINE VECTOR_CODE void write_batches_256(const struct fr_cipher *cipher, const u8 *iv,
						      u8 *out, size_t len)
{
	run_batches(cipher, MAX_ROUNDS, iv, out, len);
}

#if QUADS == 1
static FR_NOINLINE VECTOR_CODE void write_blocks(const struct fr_cipher *cipher, const u8 *iv,
						 u8 *out, size_t len)
{
	struct fr_counter counter = fr_counter_load(iv);
	u32 tail[LANES] FR_UNINITIALIZED;

	for (size_t done = 0; done < len; done += FR_AES_BLOCK) {
		vec block = counter_block(cipher, counter);

		encrypt(cipher, cipher->rounds, &block, 1);
		store_within(out + done, len - done, 0, block, tail);
		counter = fr_counter_add(counter, 1);
	}
	store_tail(out, len, tail);
}

static FR_NOINLINE VECTOR_CODE void write_update_blocks(const struct fr_cipher *cipher,
							const u8 *iv, u8 *out)
{
	struct fr_counter counter = fr_counter_load(iv);
	vec blocks[UPDATE_BLOCKS] FR_UNINITIALIZED;

	FR_UNROLL
	for (size_t i = 0; i < UPDATE_BLOCKS; i++, counter = fr_counter_add(counter, 1))
		blocks[i] = counter_block(cipher, counter);
	encrypt(cipher, cipher->rounds, blocks, UPDATE_BLOCKS);
	FR_UNROLL
	for (size_t i = 0; i < UPDATE_BLOCKS; i++)
		store(out + i * FR_AES_BLOCK, blocks[i]);
}
#endif

static VECTOR_CODE int aes_keystream(struct fr_cipher *cipher, const u8 iv[FR_IV_SIZE], u8 *out,
				     size_t len)
{
	if (QUADS == 1 && len > AES_SHORT_CALL && cipher->rounds == MAX_ROUNDS)
		write_batches_256(cipher, iv, out, len);
	else if (len > AES_SHORT_CALL)
		write_batches(cipher, iv, out, len);
#if QUADS == 1
	else if (len == (size_t)UPDATE_BLOCKS * FR_AES_BLOCK)
		write_update_blocks(cipher, iv, out);
	else
		write_blocks(cipher, iv, out, len);
#else
	else
		return AES_NARROW.keystream(cipher, iv, out, len);
#endif
	FR_SCRUB();
	return 0;
}

#endif
