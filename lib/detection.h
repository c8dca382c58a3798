/* SPDX-License-Identifier: MIT */
/* How much a generator's witnesses are worth on this machine. */
#ifndef FR_DETECTION_H
#define FR_DETECTION_H

#include "rng.h"

/* Whether no output repeats once the kernel has reported a clone, if it ever does. */
bool fr_follows_kernel(const struct fr_call *call);

/* Fills in the three clone_detection fields, for a generator that has a seed. */
void fr_describe_detection(const struct fr_call *call, struct fastrand_status *status);

#endif
