/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Which generator a name means, and which implementation runs it, for the module and the library.
 *
 * An implementation that gives a wrong answer in its first self-test is never used: the next
 * fastest is tried. One that fails a later test is not replaced, and gives errors from then on.
 */
#ifndef FR_CHOICE_H
#define FR_CHOICE_H

#include "builtin.h"
#include "generator.h"

/* For messages. It follows fr_algorithms[]. */
#define FR_ALGORITHM_NAMES "aes128, aes192, aes256, chacha20, blake3, auto or fastest"

enum fr_algorithm_id {
	FR_AES128,
	FR_AES192,
	FR_AES256,
	FR_CHACHA20,
	FR_BLAKE3,
	FR_ALGORITHMS
};

FR_EXTERN const struct fr_algorithm fr_algorithms[FR_ALGORITHMS];

/* The names that leave the choice to the machine. */
enum fr_rule {
	FR_RULE_AUTO,
	FR_RULE_FASTEST,
	FR_NO_RULE
};

FR_EXTERN const char *const fr_rule_names[FR_NO_RULE];

/* Both ignore letter case, '-' and '_', so "AES-256" is aes256. No match: NULL or FR_NO_RULE. */
FR_PRIVATE const struct fr_algorithm *fr_algorithm_find(const char *name);
FR_PRIVATE enum fr_rule fr_rule_find(const char *name);

/* Each set of fr_cpu_feature bits is what the implementation chosen for that cipher runs on. */
FR_PRIVATE const struct fr_algorithm *fr_algorithm_by_rule(enum fr_rule rule, u32 aes_features,
							   u32 blake3_features, bool fips_mode);

/* Whether the next implementation is tried after a first self-test with this result. */
static inline bool fr_is_passed_over(int selftest_result)
{
	return selftest_result == -EBADMSG;
}

/* Returns what fr_selftest() does. */
typedef int fr_builtin_check(const struct fr_builtin *builtin, void *context);

/*
 * Tests the builtin ciphers of @kind that the CPU runs, fastest first, and stops at the first that
 * is not passed over. Returns the last result: after 0, the one last tested is the choice.
 */
FR_PRIVATE int fr_choose_builtin(enum fr_cipher_kind kind, u32 cpu_features, fr_builtin_check *test,
				 void *context);

#endif
