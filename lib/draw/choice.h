/* SPDX-License-Identifier: MIT */
/* The library's side of core/choice.h: the environment, and the self-tests' results. */
#ifndef FR_LIB_CHOICE_H
#define FR_LIB_CHOICE_H

#include "core/choice.h"

#define FR_ALGORITHM_VARIABLE "FASTRAND_ALGORITHM"
#define FR_DEVICE_VARIABLE "FASTRAND_DEVICE"

struct fr_choice {
	const struct fr_algorithm *algorithm;
	const struct fr_builtin *builtin;
};

/* The fastest implementation that passes its self-test, or else the last one tried. */
FR_PRIVATE struct fr_choice fr_choose_for(const struct fr_algorithm *algorithm);
/* What a name means on this machine, or NULL if it is unknown. */
FR_PRIVATE const struct fr_algorithm *fr_algorithm_here(const char *name);

/* What the environment asks for. The first of these calls settles all three. */
FR_PRIVATE struct fr_choice fr_default_choice(void);
FR_PRIVATE bool fr_devices_are_off(void);
/* The FASTRAND_STATUS_BAD_* flags that apply. */
FR_PRIVATE u64 fr_environment_faults(void);

/* 0 or -EBADMSG. Runs the self-test the first time, and never forgets a failure. */
FR_PRIVATE int fr_verdict(struct fr_choice choice);

#endif
