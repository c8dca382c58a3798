/* SPDX-License-Identifier: MIT */
/* The seeded stream. Both calls return 0 or a negative errno. */
#ifndef FR_SEEDED_H
#define FR_SEEDED_H

#include "state.h"

int fr_seeded_start(struct fastrand_rng *rng, struct fr_span seed, struct fr_span personalization);
/* For the owner. A NULL @out passes over the bytes. */
int fr_seeded_read(struct fr_state *state, u8 *out, u64 len);

#endif
