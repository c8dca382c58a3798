// SPDX-License-Identifier: MIT
/*
 * Arrays of values. Each is drawn as bytes, a request at a time, and converted in place while it is
 * in the cache. No more is drawn than single calls would draw, so seeded results are the same.
 */
#include <endian.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "core/primitives.h"
#include "core/generator.h"
#include "fastrand.h"
#include "lib/draw/registers.h"
#include "lib/seed/processor.h"
#include "pick.h"

/* The bits of the double 1.0. One less is the double 1 - 2^-53. */
#define ONE_BITS 0x3ff0000000000000ULL
/* A loop of a fixed length is one that compilers vectorise at -O2. */
#define DOUBLES_A_TURN 8

/* Turns @count elements of random bytes into values, and returns how many it kept, at the front. */
typedef size_t converter(void *elements, size_t count, u64 bound);

static int fill_array(struct fastrand_rng *rng, void *out, size_t count, size_t size,
		      converter *convert, u64 bound)
{
	int err = 0;

	if (count && (!out || count > SIZE_MAX / size))
		return -EINVAL;
	for (size_t done = 0; done < count && !err;) {
		size_t piece = fr_min(count - done, FR_MAX_REQUEST / size);
		u8 *elements = (u8 *)out + done * size;

		err = fastrand_rng_fill(rng, elements, piece * size);
		if (err)
			fr_wipe(out, count * size);
		else
			done += convert(elements, piece, bound);
	}
	fr_clear_registers();
	return err;
}

#ifdef __x86_64__
/*
 * For a bound of 32 bits. A rejected word's product has 32 zero bits above its lowest 32, so this
 * stops before any four words that have such a one, and returns where.
 */
__attribute__((__target__("avx2"))) static u64 *pick_small_avx2(u64 *word, const u64 *end,
								u32 bound)
{
	const __m256i bounds = _mm256_set1_epi64x(bound), zeros = _mm256_setzero_si256();

	for (; end - word >= 4; word += 4) {
		__m256i words = _mm256_loadu_si256((const __m256i *)word);
		__m256i top =
			_mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64(words, 32), bounds),
					 _mm256_srli_epi64(_mm256_mul_epu32(words, bounds), 32));

		if (_mm256_movemask_epi8(_mm256_cmpeq_epi32(top, zeros)) & 0x0f0f0f0f)
			break;
		_mm256_storeu_si256((__m256i *)word, _mm256_srli_epi64(top, 32));
	}
	return word;
}
#endif

static size_t pick_below(void *elements, size_t count, u64 bound)
{
	u64 *word = elements, *end = word + count, *kept, low, high;
	u64 rejected = bound ? fr_rejected_words(bound) : 0;

#ifdef __x86_64__
	if (count >= 4 && bound <= UINT32_MAX && fr_features() & FR_CPU_AVX2)
		word = pick_small_avx2(word, end, (u32)bound);
#endif
	/* With most bounds no word is rejected, and each result takes the place of its word. */
	for (; word != end; word++) {
		high = fr_multiply(le64toh(*word), bound, &low);
		if (fr_unlikely(low < rejected))
			break;
		*word = high;
	}
	/* With others up to half are, which no branch could predict. */
	for (kept = word; word != end; word++) {
		*kept = fr_multiply(le64toh(*word), bound, &low);
		kept += low >= rejected;
	}
	return kept - (u64 *)elements;
}

/*
 * The top 53 bits over 2^53, without the conversion instruction that most vector units lack. The
 * top 52 make a double from 1 up to 2. The next bit chooses to take off 1 or 1 - 2^-53, and the
 * difference is exact.
 */
FR_INLINE void make_double(u8 *element)
{
	union {
		u64 bits;
		double value;
	} above_one, offset;
	u64 word;

	memcpy(&word, element, sizeof(word));
	word = le64toh(word);
	above_one.bits = word >> 12 | ONE_BITS;
	offset.bits = ONE_BITS - (word >> 11 & 1);
	above_one.value -= offset.value;
	memcpy(element, &above_one, sizeof(above_one));
}

FR_INLINE size_t convert_doubles(void *elements, size_t count)
{
	u8 *element = elements;
	size_t left = count;

	for (; left >= DOUBLES_A_TURN; left -= DOUBLES_A_TURN) {
		FR_UNROLL
		for (size_t i = 0; i < DOUBLES_A_TURN; i++, element += sizeof(double))
			make_double(element);
	}
	for (; left; left--, element += sizeof(double))
		make_double(element);
	return count;
}

#ifdef __x86_64__
__attribute__((__target__("avx2"))) static size_t make_doubles_avx2(void *elements, size_t count)
{
	return convert_doubles(elements, count);
}
#endif

static size_t make_doubles(void *elements, size_t count, u64 bound FR_UNUSED)
{
#ifdef __x86_64__
	if (fr_features() & FR_CPU_AVX2)
		return make_doubles_avx2(elements, count);
#endif
	return convert_doubles(elements, count);
}

static size_t mark_uuids(void *elements, size_t count, u64 bound FR_UNUSED)
{
	for (size_t i = 0; i < count; i++)
		fr_mark_uuid4((u8 *)elements + i * FASTRAND_UUID_SIZE);
	return count;
}

int fastrand_rng_fill_below(struct fastrand_rng *rng, uint64_t *out, size_t count, uint64_t bound)
{
	return fill_array(rng, out, count, sizeof(*out), pick_below, bound);
}

int fastrand_fill_below(uint64_t *out, size_t count, uint64_t bound)
{
	return fastrand_rng_fill_below(NULL, out, count, bound);
}

int fastrand_rng_fill_double(struct fastrand_rng *rng, double *out, size_t count)
{
	return fill_array(rng, out, count, sizeof(*out), make_doubles, 0);
}

int fastrand_fill_double(double *out, size_t count)
{
	return fastrand_rng_fill_double(NULL, out, count);
}

int fastrand_rng_fill_uuid4(struct fastrand_rng *rng, void *uuids, size_t count)
{
	return fill_array(rng, uuids, count, FASTRAND_UUID_SIZE, mark_uuids, 0);
}

int fastrand_fill_uuid4(void *uuids, size_t count)
{
	return fastrand_rng_fill_uuid4(NULL, uuids, count);
}
