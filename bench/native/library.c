// SPDX-License-Identifier: MIT
/* libfastrand, through its shared library as a program would use it. */
#include <err.h>
#include <fastrand.h>
#include <stdio.h>
#include <string.h>

#include "subject.h"

static bool uuid_has_version(const uint8_t *uuid, int version)
{
	return uuid[6] >> 4 == version;
}

DEFINE_RUN(run_bytes, (fastrand_bytes(out, len), true))
DEFINE_RUN(run_u32, put_word(out, fastrand_u32()))
DEFINE_RUN(run_u64, put_word(out, fastrand_u64()))
DEFINE_RUN(run_below, put_bounded(out, fastrand_below(BOUND)))
DEFINE_RUN(run_uuid4, (fastrand_uuid4(out), uuid_has_version(out, 4)))
DEFINE_RUN(run_uuid7, (fastrand_uuid7(out), uuid_has_version(out, 7)))
DEFINE_RUN(run_nanoid, fastrand_nanoid((char *)out, MIN_BUFFER, NULL, len) == (ssize_t)len)

DEFINE_RUN(run_doubles, !fastrand_fill_double((double *)out, len / sizeof(double)))
DEFINE_RUN(run_many_below, !fastrand_fill_below((uint64_t *)out, len / sizeof(uint64_t), BOUND))
DEFINE_RUN(run_uuids, !fastrand_fill_uuid4(out, len / FASTRAND_UUID_SIZE))

static bool run_shuffle(uint8_t *out, size_t len, size_t calls)
{
	memset(out, 1, len);
	while (calls--)
		fastrand_shuffle(out, len / sizeof(uint32_t), sizeof(uint32_t));
	return true;
}

/* The same loop as the other generators of words get, in engines.cc. */
#define DEFINE_TAKE(name, take)                                         \
	static bool name(uint8_t *out, size_t len, size_t calls)        \
	{                                                               \
		struct fastrand_reserve *reserve;                       \
		(void)len;                                              \
		if (fastrand_reserve_new(&reserve, NULL))               \
			return false;                                   \
		for (struct fastrand_reserve *from = reserve; calls--;) \
			*(volatile __typeof__(take) *)out = (take);     \
		fastrand_reserve_free(reserve);                         \
		return true;                                            \
	}

DEFINE_TAKE(take_u32, fastrand_reserve_u32(from))
DEFINE_TAKE(take_u64, fastrand_reserve_u64(from))
DEFINE_TAKE(take_below, ~fastrand_reserve_below(from, BOUND))
DEFINE_TAKE(take_double, fastrand_reserve_double(from))

/* The instance that run_instance() draws from. */
static struct fastrand_rng *instance;

DEFINE_RUN(run_instance, (fastrand_rng_bytes(instance, out, len), true))

/* "fastrand/ALGORITHM", with "/IMPLEMENTATION" or "/prediction-resistance" if wanted. */
static run_fn *make_instance(const char *name)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	char algorithm[32], variant[32], error[FASTRAND_ERROR_SIZE];
	int fields = sscanf(name, "fastrand/%31[^/]/%31s", algorithm, variant);

	if (fields < 1)
		return NULL;
	options.algorithm = algorithm;
	if (fields == 2 && strcmp(variant, "prediction-resistance") == 0)
		options.flags = FASTRAND_PREDICTION_RESISTANCE;
	else if (fields == 2)
		options.implementation = variant;
	fastrand_rng_free(instance);
	if (fastrand_rng_new(&instance, &options, error, sizeof(error)))
		errx(1, "%s: %s", name, error);
	return run_instance;
}

run_fn *find_library_subject(const char *name)
{
	static const struct subject subjects[] = {
		{ "fastrand", run_bytes },
		{ "fastrand:u32", run_u32 },
		{ "fastrand:u64", run_u64 },
		{ "fastrand:below", run_below },
		{ "fastrand:shuffle", run_shuffle },
		{ "fastrand-reserve:u32", take_u32 },
		{ "fastrand-reserve:u64", take_u64 },
		{ "fastrand-reserve:below", take_below },
		{ "fastrand-reserve:double", take_double },
		{ "fastrand:uuid4", run_uuid4 },
		{ "fastrand:uuid7", run_uuid7 },
		{ "fastrand:nanoid", run_nanoid },
		{ "fastrand:fill_double", run_doubles },
		{ "fastrand:fill_below", run_many_below },
		{ "fastrand:fill_uuid4", run_uuids },
		{ 0 },
	};
	run_fn *run = find_in(subjects, name);

	return run ? run : make_instance(name);
}

static void print_passed(const char *algorithm, const char *implementation, int result,
			 void *context)
{
	(void)context;
	if (result == 0)
		printf("%s %s\n", algorithm, implementation);
}

bool print_implementations(void)
{
	return fastrand_selftest(print_passed, NULL) == 0;
}
