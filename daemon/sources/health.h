/* SPDX-License-Identifier: MIT */
/* The two continuous health tests of NIST SP 800-90B, section 4.4. */
#ifndef DAEMON_HEALTH_H
#define DAEMON_HEALTH_H

#include <stddef.h>
#include <stdint.h>

/* The false-alarm rate is 2 to the minus this. */
#define HEALTH_ALPHA_BITS 40
/* The start-up test is the continuous tests over this many samples (section 4.3). */
#define HEALTH_STARTUP_SAMPLES 1024

struct health_limits {
	uint32_t repetition_cutoff;
	uint32_t proportion_cutoff;
	uint32_t window;
	uint8_t sample_mask;
};

/* All zero before the first sample. */
struct health_state {
	uint32_t run_length;
	uint32_t window_seen;
	uint32_t window_matches;
	uint8_t run_sample;
	uint8_t window_sample;
};

enum health_result {
	HEALTH_PASSED,
	HEALTH_REPETITION,
	HEALTH_PROPORTION
};

/* For samples of @sample_bits, one a byte, that hold @nanobits of min-entropy each. */
struct health_limits health_limits_for(uint64_t nanobits, unsigned int sample_bits);

/* Continues both tests over @samples. After a failure @state must be zeroed. */
enum health_result health_test(const struct health_limits *limits, struct health_state *state,
			       const uint8_t *samples, size_t count);

#endif
