// SPDX-License-Identifier: MIT
/*
 * A first call may come from a signal handler, or just before a fork, so nothing here waits for
 * another thread. Each answer is one word, and threads that race each work it out.
 */
#include "choice.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

#include "core/selftest.h"
#include "fastrand.h"
#include "lib/sanitizers.h"
#include "lib/seed/kernel.h"
#include "lib/seed/processor.h"

#define KNOWN (1U << 31)
#define DEVICES_OFF (1U << 30)
#define BAD_ALGORITHM (1U << 29)
#define BAD_DEVICE (1U << 28)

/* A bit for each entry of fr_builtins. */
static _Atomic u32 passed[FR_ALGORITHMS], failed[FR_ALGORITHMS];

_Static_assert(FR_MAX_BUILTINS <= 32, "each builtin cipher has a bit");

static FR_NOINLINE void run_selftest(struct fr_choice choice)
{
	u8 scratch[FR_SELFTEST_SCRATCH];
	struct fr_generator generator;
	_Atomic u32 *record;

	fr_generator_init(&generator, choice.algorithm, choice.builtin->ops, NULL);
	record = fr_selftest(&generator, scratch) ? failed : passed;
	record[choice.algorithm - fr_algorithms] |= 1U << (choice.builtin - fr_builtins);
}

int fr_verdict(struct fr_choice choice)
{
	size_t algorithm = choice.algorithm - fr_algorithms;
	u32 bit = 1U << (choice.builtin - fr_builtins);

	if (fr_unlikely(!((passed[algorithm] | failed[algorithm]) & bit)))
		run_selftest(choice);
	return failed[algorithm] & bit ? -EBADMSG : 0;
}

static int try_builtin(const struct fr_builtin *builtin, void *context)
{
	struct fr_choice *choice = context;

	choice->builtin = builtin;
	return fr_verdict(*choice);
}

struct fr_choice fr_choose_for(const struct fr_algorithm *algorithm)
{
	struct fr_choice choice = { algorithm, NULL };

	fr_choose_builtin(algorithm->cipher, fr_features(), try_builtin, &choice);
	return choice;
}

static bool kernel_is_in_fips_mode(void)
{
	static _Atomic char remembered;

	if (!remembered) {
		int saved_errno = errno, fd = fr_open_file("/proc/sys/crypto/fips_enabled", 0);
		char enabled = '0';

		if (fd >= 0) {
			fr_read_file(fd, &enabled, 1);
			fr_close_file(fd);
		}
		remembered = enabled;
		errno = saved_errno;
	}
	return remembered == '1';
}

/* A sandboxed instance may open no file. */
FR_AT_LOAD static void learn_fips_mode(void)
{
	kernel_is_in_fips_mode();
}

/* Asking runs a self-test, so a cipher is asked about only if it could have what is @wanted. */
static u32 features_used_by(enum fr_algorithm_id algorithm, u32 wanted)
{
	return fr_features() & wanted ? fr_choose_for(&fr_algorithms[algorithm]).builtin->needs : 0;
}

const struct fr_algorithm *fr_algorithm_here(const char *name)
{
	enum fr_rule rule = fr_rule_find(name);

	if (rule == FR_NO_RULE)
		return fr_algorithm_find(name);
	return fr_algorithm_by_rule(
		rule, features_used_by(FR_AES256, FR_CPU_ANY_AES),
		features_used_by(FR_BLAKE3, rule == FR_RULE_FASTEST ? FR_CPU_AVX512 : 0),
		kernel_is_in_fips_mode());
}

static u32 read_device_variable(void)
{
	const char *value = secure_getenv(FR_DEVICE_VARIABLE);

	if (!value || !*value || !strcasecmp(value, "on"))
		return 0;
	return strcasecmp(value, "off") ? BAD_DEVICE : DEVICES_OFF;
}

/* The algorithm's index in the low byte, and the builtin's in the next. */
static FR_NOINLINE u32 read_environment(void)
{
	const char *name = secure_getenv(FR_ALGORITHM_VARIABLE);
	bool named = name && *name;
	const struct fr_algorithm *algorithm = named ? fr_algorithm_here(name) : NULL;
	struct fr_choice choice = fr_choose_for(algorithm ? algorithm : fr_algorithm_here("auto"));

	return KNOWN | read_device_variable() | (named && !algorithm ? BAD_ALGORITHM : 0) |
	       (u32)(choice.builtin - fr_builtins) << 8 | (u32)(choice.algorithm - fr_algorithms);
}

FR_INLINE u32 packed_environment(void)
{
	static _Atomic u32 remembered;
	u32 none = 0;

	if (fr_unlikely(!remembered))
		atomic_compare_exchange_strong(&remembered, &none, read_environment());
	return remembered;
}

struct fr_choice fr_default_choice(void)
{
	u32 packed = packed_environment();

	return (struct fr_choice){ &fr_algorithms[packed & 0xff],
				   &fr_builtins[packed >> 8 & 0xff] };
}

bool fr_devices_are_off(void)
{
	return packed_environment() & DEVICES_OFF;
}

u64 fr_environment_faults(void)
{
	u32 packed = packed_environment();

	return (packed & BAD_ALGORITHM ? FASTRAND_STATUS_BAD_ENVIRONMENT : 0) |
	       (packed & BAD_DEVICE ? FASTRAND_STATUS_BAD_DEVICE_VARIABLE : 0);
}

int fastrand_selftest(fastrand_selftest_report *report, void *context)
{
	int overall = 0;

	for (size_t i = 0; i < FR_ALGORITHMS; i++) {
		for (const struct fr_builtin *builtin = fr_builtins; builtin->ops; builtin++) {
			struct fr_choice choice = { &fr_algorithms[i], builtin };
			int result = -ENOTSUP;

			if (builtin->ops->kind != choice.algorithm->cipher)
				continue;
			if (fr_builtin_runs_on(builtin, fr_features())) {
				run_selftest(choice);
				result = fr_verdict(choice);
				overall = overall ? overall : result;
			}
			fr_announce_arguments(4);
			if (report)
				report(choice.algorithm->name, builtin->ops->name, result, context);
		}
	}
	return overall;
}

const char *fastrand_algorithm_name(size_t index)
{
	return index < FR_ALGORITHMS ? fr_algorithms[index].name : NULL;
}

const char *fastrand_algorithm_find(const char *name)
{
	const struct fr_algorithm *algorithm = name ? fr_algorithm_find(name) : NULL;
	enum fr_rule rule = name ? fr_rule_find(name) : FR_NO_RULE;

	if (algorithm)
		return algorithm->name;
	return rule == FR_NO_RULE ? NULL : fr_rule_names[rule];
}
