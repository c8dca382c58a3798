// SPDX-License-Identifier: MIT
/*
 * A first call may come from a signal handler, or just before a fork, so nothing here waits for
 * another thread. Each answer is one word, and threads that race each work it out.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "choice.h"
#include "core/selftest.h"
#include "fastrand.h"
#include "system.h"

#define KNOWN (1U << 31)
#define BAD_ENVIRONMENT (1U << 30)
#define MAX_BUILTINS 32

/* A bit for each entry of fr_builtins. */
static _Atomic u32 passed[FR_ALGORITHMS], failed[FR_ALGORITHMS];

u32 fr_features(void)
{
	static _Atomic u32 remembered;
	u32 features = atomic_load_explicit(&remembered, memory_order_relaxed);

	if (fr_unlikely(!features))
		remembered = features = fr_cpu_features() | KNOWN;
	return features & ~KNOWN;
}

const struct fr_builtin *fr_fastest_builtin(const struct fr_algorithm *algorithm)
{
	const struct fr_builtin *builtin = fr_builtins;

	while (builtin->ops->kind != algorithm->cipher ||
	       !fr_builtin_runs_on(builtin, fr_features()))
		builtin++;
	return builtin;
}

static bool kernel_is_in_fips_mode(void)
{
	int fd = fr_open("/proc/sys/crypto/fips_enabled");
	char enabled = '0';

	if (fd >= 0) {
		fr_read(fd, &enabled, 1);
		fr_close(fd);
	}
	return enabled == '1';
}

const struct fr_algorithm *fr_auto_here(void)
{
	bool aes_instructions = fr_fastest_builtin(&fr_algorithms[FR_AES256])->needs;

	return fr_auto_algorithm(aes_instructions, !aes_instructions && kernel_is_in_fips_mode());
}

/* The algorithm's index in the low byte, and the builtin's in the next. */
static u32 choose_default(void)
{
	const char *name = secure_getenv(FR_ALGORITHM_VARIABLE);
	bool named = name && *name && !fr_is_auto(name);
	const struct fr_algorithm *algorithm = named ? fr_algorithm_find(name) : NULL;
	u32 flags = named && !algorithm ? KNOWN | BAD_ENVIRONMENT : KNOWN;

	if (!algorithm)
		algorithm = fr_auto_here();
	return flags | (u32)(fr_fastest_builtin(algorithm) - fr_builtins) << 8 |
	       (u32)(algorithm - fr_algorithms);
}

static u32 packed_default(void)
{
	static _Atomic u32 remembered;
	u32 none = 0;

	if (fr_unlikely(!remembered))
		atomic_compare_exchange_strong(&remembered, &none, choose_default());
	return remembered;
}

struct fr_choice fr_default_choice(void)
{
	u32 packed = packed_default();

	return (struct fr_choice){ &fr_algorithms[packed & 0xff],
				   &fr_builtins[packed >> 8 & 0xff] };
}

bool fr_environment_is_bad(void)
{
	return packed_default() & BAD_ENVIRONMENT;
}

static u32 builtin_bit(struct fr_choice choice)
{
	size_t index = choice.builtin - fr_builtins;

	if (index >= MAX_BUILTINS)
		fr_die("no room for a self-test result", choice.builtin->ops->name);
	return 1U << index;
}

static FR_NOINLINE void run_selftest(struct fr_choice choice)
{
	u8 scratch[FR_SELFTEST_SCRATCH];
	struct fr_generator generator;
	_Atomic u32 *record;

	fr_generator_init(&generator, choice.algorithm, choice.builtin->ops, NULL);
	record = fr_selftest(&generator, scratch) ? failed : passed;
	record[choice.algorithm - fr_algorithms] |= builtin_bit(choice);
}

int fr_verdict(struct fr_choice choice)
{
	size_t algorithm = choice.algorithm - fr_algorithms;
	u32 bit = builtin_bit(choice);

	if (fr_unlikely(!((passed[algorithm] | failed[algorithm]) & bit)))
		run_selftest(choice);
	return failed[algorithm] & bit ? -EBADMSG : 0;
}

void fr_require_selftest(struct fr_choice choice)
{
	if (fr_verdict(choice))
		fr_die("a cipher failed its self-test", choice.builtin->ops->name);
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

	if (algorithm)
		return algorithm->name;
	return name && fr_is_auto(name) ? "auto" : NULL;
}
