// SPDX-License-Identifier: MIT
/* Every call on memory of exactly the documented size, under the sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fastrand.h"
#include "tests/unit/harness.h"

static struct fastrand_rng *make(const char *seed, size_t buffer_size)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *rng;

	options.seed = seed;
	options.seed_len = seed ? strlen(seed) : 0;
	options.buffer_size = buffer_size;
	assert_int_equal(fastrand_rng_new(&rng, &options, NULL, 0), 0);
	return rng;
}

/* A byte that is zero in eight draws running was not written. */
static void assert_fills(struct fastrand_rng *rng, size_t len)
{
	uint8_t *out = malloc(len), *seen = calloc(len, 1);

	for (int draw = 0; draw < 8; draw++) {
		memset(out, 0, len);
		fastrand_rng_bytes(rng, out, len);
		for (size_t i = 0; i < len; i++)
			seen[i] |= out[i];
	}
	assert_null(memchr(seen, 0, len));
	free(out);
	free(seen);
}

static void every_byte_is_written_and_no_more(void **state)
{
	static const size_t long_lengths[] = { 3584, 3585, 7168, 16384, 16385, 65536, 65537 };
	struct fastrand_rng *rngs[] = { NULL, make(NULL, 64), make(NULL, 101), make(NULL, 65536),
					make("seed", 0) };

	(void)state;
	for (size_t i = 0; i < sizeof(rngs) / sizeof(rngs[0]); i++) {
		fastrand_rng_bytes(rngs[i], NULL, 0);
		for (size_t len = 1; len <= 300; len++)
			assert_fills(rngs[i], len);
		for (size_t n = 0; n < sizeof(long_lengths) / sizeof(*long_lengths); n++)
			assert_fills(rngs[i], long_lengths[n]);
		fastrand_rng_free(rngs[i]);
	}
}

static void text_fits_the_least_size_accepted(void **state)
{
	static const char *const alphabets[] = { "abc", "aé", "aé€", "a€😀" };

	(void)state;
	for (size_t widest = 1; widest <= 4; widest++) {
		struct fastrand_alphabet *alphabet;

		assert_int_equal(fastrand_alphabet_new(&alphabet, alphabets[widest - 1], NULL, 0),
				 0);
		for (size_t length = 0; length < 200; length++) {
			size_t size = length * widest + 1;
			char *out = malloc(size);
			ssize_t written = fastrand_nanoid(out, size, alphabet, length);

			assert_int_equal(written, strlen(out));
			assert_int_equal(fastrand_nanoid(out, size - 1, alphabet, length), -ERANGE);
			assert_int_equal(fastrand_nanoid(out, size, alphabet, SIZE_MAX / 2 + 1),
					 -ERANGE);
			free(out);
		}
		fastrand_alphabet_free(alphabet);
	}
}

static void any_bytes_may_be_offered_as_an_alphabet(void **state)
{
	uint64_t inputs = 1;

	(void)state;
	for (int i = 0; i < 500; i++) {
		size_t len = seeded_next(&inputs) % 6;
		struct fastrand_alphabet *alphabet;
		char *text = calloc(len + 1, 1), error[8];
		int err;

		seeded_fill(&inputs, (uint8_t *)text, len);
		err = fastrand_alphabet_new(&alphabet, text, error, sizeof(error));
		assert_int_equal(!err, alphabet != NULL);
		assert_true(!err || !strcmp(error, "alphabe"));
		fastrand_alphabet_free(alphabet);
		free(text);
	}
}

static void durations_cover_their_range(void **state)
{
	const struct timespec low = { 1, 999999998 }, high = { 2, 1 };
	const struct timespec bad[] = { { -1, 0 }, { 0, -1 }, { 0, 1000000000 } };
	struct timespec out = { 0 };
	unsigned int seen = 0;

	(void)state;
	for (int i = 0; i < 300; i++) {
		uint64_t past_low;

		assert_int_equal(fastrand_duration(&out, &low, &high), 0);
		assert_in_range(out.tv_nsec, 0, 999999999);
		past_low = (out.tv_sec - 1) * 1000000000LL + out.tv_nsec - low.tv_nsec;
		assert_in_range(past_low, 0, 3);
		seen |= 1U << past_low % 4;
	}
	assert_int_equal(seen, 0xf);
	assert_int_equal(fastrand_duration(&out, &high, &low), -EINVAL);
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
		assert_int_equal(fastrand_duration(&out, &bad[i], &high), -EINVAL);
		assert_int_equal(fastrand_duration(&out, &low, &bad[i]), -EINVAL);
	}
}

static void a_seeded_duration_is_a_range_of_nanoseconds(void **state)
{
	const struct timespec low = { 0, 5 }, high = { 3600, 0 };
	struct fastrand_rng *rng = make("seed", 0), *twin = make("seed", 0);
	struct timespec out = { 0 };

	(void)state;
	assert_int_equal(fastrand_rng_duration(rng, &out, &low, &high), 0);
	assert_int_equal(out.tv_sec * 1000000000LL + out.tv_nsec,
			 fastrand_rng_range_i64(twin, 5, 3600000000000));
	fastrand_rng_free(rng);
	fastrand_rng_free(twin);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(every_byte_is_written_and_no_more),
		cmocka_unit_test(text_fits_the_least_size_accepted),
		cmocka_unit_test(any_bytes_may_be_offered_as_an_alphabet),
		cmocka_unit_test(durations_cover_their_range),
		cmocka_unit_test(a_seeded_duration_is_a_range_of_nanoseconds),
	};

	return RUN_CASES(cases, argc, argv);
}
