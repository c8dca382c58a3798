// SPDX-License-Identifier: MIT
#include "daemon/sources/health.h"

#include <math.h>

#include "daemon/config/value.h"

/*
 * The standard's 1 + CRITBINOM(W, 2^-H, 1 - alpha): the smallest count whose upper tail is at most
 * alpha. The tail is summed from its far end, since 1 - alpha keeps only 13 bits of alpha in a
 * double, and terms are logarithms, since the first may be as small as 2^-8192.
 */
static uint32_t proportion_cutoff(uint32_t window, double entropy)
{
	const double alpha = ldexp(1, -HEALTH_ALPHA_BITS);
	const double log_match = -entropy * M_LN2;
	const double log_other = log(-expm1(log_match));
	double log_term = window * log_match, tail = 0;
	uint32_t count;

	for (count = window; count > 0; count--) {
		tail += exp(log_term);
		if (tail > alpha)
			break;
		log_term += log((double)count / (window - count + 1)) + log_other - log_match;
	}
	return count + 1;
}

struct health_limits health_limits_for(uint64_t nanobits, unsigned int sample_bits)
{
	uint32_t window = sample_bits == 1 ? 1024 : 512;

	return (struct health_limits){
		.repetition_cutoff =
			1 + (HEALTH_ALPHA_BITS * NANOBITS_PER_BIT + nanobits - 1) / nanobits,
		.proportion_cutoff = proportion_cutoff(window, (double)nanobits / NANOBITS_PER_BIT),
		.window = window,
		.sample_mask = (1U << sample_bits) - 1,
	};
}

enum health_result health_test(const struct health_limits *limits, struct health_state *state,
			       const uint8_t *samples, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint8_t sample = samples[i] & limits->sample_mask;

		state->run_length = state->run_length * (sample == state->run_sample) + 1;
		state->run_sample = sample;
		if (state->run_length >= limits->repetition_cutoff)
			return HEALTH_REPETITION;

		if (state->window_seen == 0) {
			state->window_sample = sample;
			state->window_matches = 0;
		}
		state->window_matches += sample == state->window_sample;
		if (state->window_matches >= limits->proportion_cutoff)
			return HEALTH_PROPORTION;
		if (++state->window_seen == limits->window)
			state->window_seen = 0;
	}
	return HEALTH_PASSED;
}
