/* SPDX-License-Identifier: MIT */
/* The mapping that holds a buffer, a state and then the vDSO's state. Core dumps omit it. */
#ifndef FR_MEMORY_H
#define FR_MEMORY_H

#include "rng.h"

/* Plain anonymous memory, or NULL. */
void *fr_map_zeros(size_t size);

/* Zeroed memory. -ENOMEM, or -ENOTSUP if a fork would not wipe it. */
int fr_state_map(struct fr_state **state, size_t buffer_size, bool wipe_on_fork);
/* Zeroes it, and locks it if the settings and the library's share of the limit allow. */
void fr_state_reset(struct fr_state *state, const struct fr_settings *settings);
void fr_state_unmap(struct fr_state *state, size_t buffer_size);

/* A child does not inherit the lock. */
bool fr_state_is_locked(const struct fr_state *state);
/* FR_VDSO_STATE_SIZE bytes within one page. */
void *fr_vdso_state_of(struct fr_state *state);

#endif
