// SPDX-License-Identifier: MIT
/*
 * Calls every function that this release added, through its headers. What it prints never varies.
 * The takes are inlined from those headers, so this also holds the reserve's head to its layout.
 */
#include <fastrand.h>
#include <inttypes.h>
#include <stdio.h>

static int print_seeded_results(void)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fastrand_reserve *reserve;
	struct fastrand_rng *rng, *copy;
	uint8_t bytes[16];

	options.seed = "stored";
	options.seed_len = 6;
	if (fastrand_rng_new(&rng, &options, NULL, 0) || fastrand_reserve_new(&reserve, rng) ||
	    fastrand_reserve_fill(reserve, bytes, 3))
		return 1;
	printf("head %td %d\n", reserve->end - reserve->next, fastrand_internal_holds(reserve));
	printf("u32 %" PRIx32 "\n", fastrand_reserve_u32(reserve));
	printf("u64 %" PRIx64 "\n", fastrand_reserve_u64(reserve));
	printf("below %" PRIu64 "\n", fastrand_reserve_below(reserve, 1000003));
	printf("double %a\n", fastrand_reserve_double(reserve));
	fastrand_reserve_bytes(reserve, bytes, sizeof(bytes));
	if (fastrand_rng_copy(&copy, rng))
		return 1;
	printf("bytes %02x, at %" PRIu64 "\n", bytes[15], fastrand_rng_tell(copy));
	printf("copy %" PRIx64 "\n", fastrand_rng_u64(copy));
	fastrand_reserve_free(reserve);
	fastrand_rng_free(rng);
	rng = copy;
	if (fastrand_rng_fill_uuid7(rng, bytes, 1))
		return 1;
	fastrand_rng_free(rng);
	return 0;
}

static int use_the_threads_generator(void)
{
	struct fastrand_reserve *reserve;
	uint8_t uuid[FASTRAND_UUID_SIZE];
	uint64_t bits = 0;

	fastrand_enter_strict_sandbox();
	if (fastrand_reserve_new(&reserve, NULL) || fastrand_fill_uuid7(uuid, 1))
		return 1;
	for (int i = 0; i < 10000; i++)
		bits |= fastrand_reserve_u64(reserve);
	fastrand_reserve_free(reserve);
	return bits != UINT64_MAX || !*fastrand_strerror(-EPERM);
}

int main(void)
{
	return print_seeded_results() || use_the_threads_generator();
}
