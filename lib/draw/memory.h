/* SPDX-License-Identifier: MIT */
/* Memory for states, each behind its buffer. Core dumps omit it. */
#ifndef FR_MEMORY_H
#define FR_MEMORY_H

#include "state.h"

/* Plain anonymous memory, or NULL. */
FR_PRIVATE void *fr_map_zeros(size_t size);
/* Zeroed memory. -ENOMEM, or -ENOTSUP if a fork would not wipe it. */
FR_PRIVATE int fr_map_secret(u8 **memory, size_t size, bool wipe_on_fork);

/* What a state and its buffer take, in whole pages, and where in such memory the state lies. */
FR_PRIVATE size_t fr_state_size(size_t buffer_size);
FR_PRIVATE struct fr_state *fr_state_in(u8 *memory, size_t buffer_size);

/* Zeroes it, but for the record of its lock. */
FR_PRIVATE void fr_state_wipe(struct fr_state *state, size_t buffer_size);
/* The same, and locks it if the settings and the library's share of the limit allow. */
FR_PRIVATE void fr_state_reset(struct fr_state *state, const struct fr_settings *settings);
/* Wipes it, and gives its pages back unless they are locked. */
FR_PRIVATE void fr_state_discard(struct fr_state *state, size_t buffer_size);
FR_PRIVATE void fr_state_unmap(struct fr_state *state, size_t buffer_size);
FR_PRIVATE void fr_state_renew_wipe_on_fork(struct fr_state *state, size_t buffer_size);
/* A child does not inherit the lock. */
FR_PRIVATE bool fr_state_is_locked(const struct fr_state *state);

#endif
