// SPDX-License-Identifier: MIT
#include "tests/unit/harness.h"

#include <string.h>

#include "daemon/sources/health.h"
#include "daemon/config/value.h"

static enum health_result test_in_pieces(struct health_limits limits, const uint8_t *samples,
					 size_t count, size_t piece)
{
	enum health_result result = HEALTH_PASSED;
	struct health_state state = { 0 };

	for (size_t at = 0; at < count && result == HEALTH_PASSED; at += piece)
		result = health_test(&limits, &state, samples + at,
				     count - at < piece ? count - at : piece);
	return result;
}

/* Never 0 or 255, and no value more than three times in a window. */
static void fill_varied(uint8_t *samples, size_t count)
{
	for (size_t i = 0; i < count; i++)
		samples[i] = 1 + i % 254;
}

static void a_run_fails_exactly_at_the_cutoff(void **state)
{
	struct health_limits limits = health_limits_for(4 * NANOBITS_PER_BIT, 8);
	uint8_t samples[1024];

	(void)state;
	assert_int_equal(limits.repetition_cutoff, 11);
	for (size_t start = 0; start + 11 <= sizeof(samples); start++) {
		int value = start % 2 ? 0xff : 0;

		fill_varied(samples, sizeof(samples));
		memset(samples + start, value, 10);
		assert_int_equal(test_in_pieces(limits, samples, 1024, 7), HEALTH_PASSED);
		samples[start + 10] = value;
		assert_int_equal(test_in_pieces(limits, samples, 1024, 7), HEALTH_REPETITION);
	}
}

static void a_proportion_fails_exactly_at_the_cutoff_in_each_window(void **state)
{
	struct health_limits limits = health_limits_for(4 * NANOBITS_PER_BIT, 8);
	uint8_t samples[3 * 512];

	(void)state;
	for (size_t window = 0; window < 3; window++) {
		fill_varied(samples, sizeof(samples));
		for (size_t i = 0; i < limits.proportion_cutoff - 1; i++)
			samples[2 * i] = samples[512 + 2 * i] = samples[1024 + 2 * i] = 0xff;
		assert_int_equal(test_in_pieces(limits, samples, 1536, 100), HEALTH_PASSED);
		samples[512 * window + 511] = 0xff;
		assert_int_equal(test_in_pieces(limits, samples, 1536, 100), HEALTH_PROPORTION);
	}
}

static void unused_bits_cannot_hide_a_stuck_sample(void **state)
{
	uint8_t samples[128];

	(void)state;
	for (size_t i = 0; i < sizeof(samples); i++)
		samples[i] = 2 * i + 1;
	assert_int_equal(test_in_pieces(health_limits_for(NANOBITS_PER_BIT, 1), samples, 128, 128),
			 HEALTH_REPETITION);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_run_fails_exactly_at_the_cutoff),
		cmocka_unit_test(a_proportion_fails_exactly_at_the_cutoff_in_each_window),
		cmocka_unit_test(unused_bits_cannot_hide_a_stuck_sample),
	};

	return RUN_CASES(cases, argc, argv);
}
