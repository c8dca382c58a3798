/* SPDX-License-Identifier: MIT */
/* Which generator runs on which implementation, and whether that passed its self-test. */
#ifndef FR_LIB_CHOICE_H
#define FR_LIB_CHOICE_H

#include "core/choice.h"

#define FR_ALGORITHM_VARIABLE "FASTRAND_ALGORITHM"

struct fr_choice {
	const struct fr_algorithm *algorithm;
	const struct fr_builtin *builtin;
};

/* fr_cpu_features(), asked once: in a virtual machine the question traps. */
u32 fr_features(void);

const struct fr_algorithm *fr_auto_here(void);
const struct fr_builtin *fr_fastest_builtin(const struct fr_algorithm *algorithm);

/* That of the threads' generators. The first call settles it. */
struct fr_choice fr_default_choice(void);
bool fr_environment_is_bad(void);

/* 0 or -EBADMSG. Runs the self-test the first time, and never forgets a failure. */
int fr_verdict(struct fr_choice choice);
/* Aborts unless the verdict is good. */
void fr_require_selftest(struct fr_choice choice);

#endif
