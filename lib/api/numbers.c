// SPDX-License-Identifier: MIT
/* Bits, numbers and shuffles. How each uses the stream is a stored format: see libfastrand(3). */
#include <endian.h>

#include "failure.h"
#include "lib/sanitizers.h"
#include "pick.h"

/* Enough swaps at once for their cache misses to overlap. */
#define SHUFFLE_BATCH 32
#define CACHED_SIZE 65536
#define MOST_FOR_PAIRS (1U << 30)

FR_LEAVES_NO_TRACE void fastrand_rng_bits(struct fastrand_rng *rng, void *out, size_t count)
{
	size_t whole = count / 8, rest = count % 8;

	fastrand_rng_bytes(rng, out, whole + !!rest);
	if (rest)
		((u8 *)out)[whole] &= 0xff00 >> rest;
}

void fastrand_bits(void *out, size_t count)
{
	fastrand_rng_bits(NULL, out, count);
}

/* Apart from the fast path, so that there the word never touches the stack. */
static FR_NOINLINE u64 word_slowly(struct fastrand_rng *rng, size_t size)
{
	u64 bytes = 0, word;

	fr_draw_slowly(rng, &bytes, size);
	word = le64toh(bytes);
	fr_wipe(&bytes, sizeof(bytes));
	return word;
}

FR_INLINE u32 word32(struct fastrand_rng *rng)
{
	u32 word;

	return fr_try_draw(rng, &word, 4) ? le32toh(word) : (u32)word_slowly(rng, 4);
}

FR_INLINE u64 word64(struct fastrand_rng *rng)
{
	u64 word;

	return fr_try_draw(rng, &word, 8) ? le64toh(word) : word_slowly(rng, 8);
}

FR_INLINE u64 below(struct fastrand_rng *rng, u64 bound)
{
	u64 word;

	do
		word = word64(rng);
	while (fr_is_rejected(word, bound));
	return fr_high_product(word, bound);
}

FR_INLINE u64 up_to(struct fastrand_rng *rng, u64 most)
{
	return most == UINT64_MAX ? word64(rng) : below(rng, most + 1);
}

FR_LEAVES_NO_TRACE uint32_t fastrand_u32(void)
{
	return word32(NULL);
}

FR_LEAVES_NO_TRACE uint32_t fastrand_rng_u32(struct fastrand_rng *rng)
{
	return word32(rng);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_u64(void)
{
	return word64(NULL);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_rng_u64(struct fastrand_rng *rng)
{
	return word64(rng);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_below(uint64_t bound)
{
	return below(NULL, bound);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_rng_below(struct fastrand_rng *rng, uint64_t bound)
{
	return below(rng, bound);
}

FR_LEAVES_NO_TRACE uint64_t fastrand_rng_range_u64(struct fastrand_rng *rng, uint64_t low,
						   uint64_t high)
{
	u64 from = low < high ? low : high, to = low < high ? high : low;

	return from + up_to(rng, to - from);
}

uint64_t fastrand_range_u64(uint64_t low, uint64_t high)
{
	return fastrand_rng_range_u64(NULL, low, high);
}

FR_LEAVES_NO_TRACE int64_t fastrand_rng_range_i64(struct fastrand_rng *rng, int64_t low,
						  int64_t high)
{
	u64 from = low < high ? low : high, to = low < high ? high : low;

	return (int64_t)(from + up_to(rng, to - from));
}

int64_t fastrand_range_i64(int64_t low, int64_t high)
{
	return fastrand_rng_range_i64(NULL, low, high);
}

/* As a range, but with failures returned. */
FR_LEAVES_NO_TRACE int fastrand_rng_duration_ns(struct fastrand_rng *rng, int64_t *out, int64_t low,
						int64_t high)
{
	u64 count = (u64)high - (u64)low + 1, word = 0;
	int err;

	if (low < 0 || high < low)
		return -EINVAL;
	do
		err = fastrand_rng_fill(rng, &word, sizeof(word));
	while (!err && fr_is_rejected(le64toh(word), count));
	*out = err ? 0 : low + (int64_t)fr_high_product(le64toh(word), count);
	fr_announce_write(out, sizeof(*out));
	fr_wipe(&word, sizeof(word));
	return err;
}

int fastrand_duration_ns(int64_t *out, int64_t low, int64_t high)
{
	return fastrand_rng_duration_ns(NULL, out, low, high);
}

FR_LEAVES_NO_TRACE double fastrand_rng_double(struct fastrand_rng *rng)
{
	return (double)(word64(rng) >> 11) * 0x1p-53;
}

double fastrand_double(void)
{
	return fastrand_rng_double(NULL);
}

FR_INLINE void swap_piece(u8 *a, u8 *b, size_t size)
{
	u64 from_a, from_b;

	memcpy(&from_a, a, size);
	memcpy(&from_b, b, size);
	memcpy(a, &from_b, size);
	memcpy(b, &from_a, size);
}

FR_INLINE void swap(u8 *a, u8 *b, size_t size)
{
	for (; size >= 8; size -= 8, a += 8, b += 8)
		swap_piece(a, b, 8);
	for (; size >= 4; size -= 4, a += 4, b += 4)
		swap_piece(a, b, 4);
	for (; size; size--, a++, b++)
		swap_piece(a, b, 1);
}

/*
 * Fisher and Yates, from the top. A batch never draws a word that one swap at a time would not.
 * With @pairs, one pick below count * (count - 1) gives two places.
 */
FR_INLINE void shuffle_with(struct fastrand_rng *rng, u8 *base, size_t count, size_t size,
			    bool pairs)
{
	bool is_large = count * size > CACHED_SIZE;
	u64 words[SHUFFLE_BATCH], places[2 * SHUFFLE_BATCH];

	while (count > 1) {
		size_t drawn = fr_min(pairs ? count / 2 : count - 1, SHUFFLE_BATCH), picks = 0;

		fastrand_rng_bytes(rng, words, drawn * sizeof(*words));
		for (size_t i = 0; i < drawn; i++) {
			u64 word = le64toh(words[i]), left = count - picks, rest;

			if (fr_is_rejected(word, pairs ? left * (left - 1) : left))
				continue;
			places[picks++] = fr_multiply(word, left, &rest);
			if (pairs)
				places[picks++] = fr_high_product(rest, left - 1);
		}
		for (size_t i = 0; is_large && i < picks; i++)
			__builtin_prefetch(base + places[i] * size, 1);
		for (size_t i = 0; i < picks; i++)
			swap(base + --count * size, base + places[i] * size, size);
	}
	fr_wipe(words, sizeof(words));
	fr_wipe(places, sizeof(places));
}

/* The seeded stream's format takes a word for each place. */
FR_INLINE void shuffle(struct fastrand_rng *rng, u8 *base, size_t count, size_t size)
{
	if (fr_is_seeded_instance(rng) || count > MOST_FOR_PAIRS)
		shuffle_with(rng, base, count, size, false);
	else
		shuffle_with(rng, base, count, size, true);
}

FR_LEAVES_NO_TRACE void fastrand_rng_shuffle(struct fastrand_rng *rng, void *base, size_t count,
					     size_t size)
{
	if (size == 4)
		shuffle(rng, base, count, 4);
	else if (size == 8)
		shuffle(rng, base, count, 8);
	else
		shuffle(rng, base, count, size);
}

void fastrand_shuffle(void *base, size_t count, size_t size)
{
	fastrand_rng_shuffle(NULL, base, count, size);
}
