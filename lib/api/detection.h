/* SPDX-License-Identifier: MIT */
/* How much a generator's witnesses are worth on this machine. */
#ifndef FR_DETECTION_H
#define FR_DETECTION_H

#include "lib/draw/call.h"

/* Fills in the three clone_detection fields and their flags, for a generator that has a seed. */
FR_PRIVATE void fr_describe_detection(const struct fr_call *call, struct fastrand_status *status);

#endif
