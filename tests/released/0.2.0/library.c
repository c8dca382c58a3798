// SPDX-License-Identifier: MIT
/* Calls every function that this release added, through its headers. What it prints never varies. */
#include <fastrand_dropin.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int constant_entropy(void *context, void *out, size_t len)
{
	++*(int *)context;
	memset(out, 7, len);
	return 0;
}

static int print_seeded_results(void)
{
	struct fastrand_options options;
	struct fastrand_rng *rng;
	uint64_t numbers[2] = { 0 };
	uint8_t uuid[FASTRAND_UUID_SIZE] = { 0 };
	char text[FASTRAND_UUID_TEXT_SIZE];
	double fraction = 0;
	int64_t duration = 0;
	int err;

	fastrand_options_init(&options, sizeof(options));
	options.seed = "stored";
	options.seed_len = 6;
	options.flags = FASTRAND_NO_DEVICE | FASTRAND_SANDBOXED;
	if (fastrand_rng_new(&rng, &options, NULL, 0))
		return 1;
	err = fastrand_rng_fill(rng, uuid, 3) ||
	      fastrand_rng_fill_below(rng, numbers, 2, 1000003) ||
	      fastrand_rng_fill_double(rng, &fraction, 1) ||
	      fastrand_rng_fill_uuid4(rng, uuid, 1) ||
	      fastrand_rng_duration_ns(rng, &duration, 5, 1000000007);
	fastrand_uuid_format(text, uuid);
	printf("%" PRIu64 " %" PRIu64 " %a %s %" PRId64 "\n", numbers[0], numbers[1], fraction,
	       text, duration);
	fastrand_rng_free(rng);
	return err;
}

static int use_a_callback(void)
{
	struct fastrand_witnesses witnesses = { .size = sizeof(witnesses) };
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_rng *rng;
	uint8_t bytes[16];
	int calls = 0, err;

	options.entropy = constant_entropy;
	options.entropy_context = &calls;
	if (fastrand_rng_new(&rng, &options, NULL, 0))
		return 1;
	err = fastrand_rng_request(rng, bytes, 16, "more", 4, FASTRAND_PREDICTION_RESISTANCE) ||
	      fastrand_rng_get_witnesses(rng, &witnesses);
	fastrand_rng_free(rng);
	return err || !calls;
}

static int use_the_threads_generator(void)
{
	struct fastrand_witnesses witnesses = { .size = sizeof(witnesses) };
	struct fastrand_status status;
	uint64_t words[2];
	int64_t duration;
	double fraction;

	fastrand_enter_sandbox();
	fastrand_status_init(&status, sizeof(status));
	return fastrand_fill(words, 16) || fastrand_fill_uuid4(words, 1) ||
	       fastrand_fill_below(words, 2, 6) || fastrand_fill_double(&fraction, 1) ||
	       fastrand_duration_ns(&duration, 1, 2) || fastrand_get_witnesses(&witnesses) ||
	       !witnesses.words[1] || fastrand_get_status(&status) ||
	       !status.clone_detection_source || fastrand_dropin_getrandom(words, 16, 0) != 16 ||
	       fastrand_dropin_getentropy(words, 16) || fastrand_dropin_arc4random_uniform(1);
}

int main(void)
{
	printf("nanoid_size %zu\n", fastrand_nanoid_size(21));
	return print_seeded_results() || use_a_callback() || use_the_threads_generator();
}
