/* SPDX-License-Identifier: MIT */
/* What goes into a seed. */
#ifndef FR_SEED_H
#define FR_SEED_H

#include "rng.h"

/* From the instance's callback, or else from the kernel. 0 or a negative errno. */
int fr_draw_entropy(const struct fr_settings *settings, u8 *out, size_t len);

/* The policy's callback. Its context is a struct fr_call. */
fr_gather_seed fr_gather_for_call;

/* Whether a seed would be no more than the kernel's bytes, so that those may serve as they are. */
bool fr_seed_is_kernels_alone(const struct fr_call *call);

#endif
