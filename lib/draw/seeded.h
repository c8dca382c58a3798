/* SPDX-License-Identifier: MIT */
/* The seeded stream. The calls that can fail return 0 or a negative errno. */
#ifndef FR_SEEDED_H
#define FR_SEEDED_H

#include "state.h"

FR_PRIVATE int fr_seeded_start(struct fastrand_rng *rng, struct fr_span seed,
			       struct fr_span personalization);
FR_PRIVATE void fr_seeded_copy(struct fastrand_rng *copy, const struct fastrand_rng *original);
/* For the owner. A NULL @out passes over the bytes. */
FR_PRIVATE int fr_seeded_read(struct fr_state *state, u8 *out, u64 len);
/* Gives the unused bytes to an empty reserve, until the next read or fr_seeded_take_back(). */
FR_PRIVATE void fr_seeded_lend(struct fr_state *state, struct fastrand_reserve *reserve);
FR_PRIVATE void fr_seeded_take_back(struct fr_state *state);

#endif
