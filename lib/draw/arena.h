/* SPDX-License-Identifier: MIT */
/*
 * Slots: handles with a state of the default size. They come in blocks, so that a thread costs no
 * mapping of its own. Nothing here waits, since a first call may come from a signal handler.
 */
#ifndef FR_ARENA_H
#define FR_ARENA_H

#include "state.h"

/* A slot for @thread with a zeroed state, or NULL. @flags are those of the threads' generators. */
FR_PRIVATE struct fastrand_rng *fr_arena_take(uintptr_t thread, u64 flags);
/* One that belongs to no thread, and so outlasts a fork and fr_arena_close(). */
FR_PRIVATE struct fastrand_rng *fr_arena_take_for_reserve(u64 flags);
/* Wipes and frees it. No call on it may go on. */
FR_PRIVATE void fr_arena_give_back(struct fastrand_rng *rng, u64 flags);
/* Maps room for so many slots now. */
FR_PRIVATE void fr_arena_prepare(size_t slots);
/* For the owner, before it makes output in a new @tick. */
FR_PRIVATE void fr_arena_renew_wipe_on_fork(struct fastrand_rng *rng, u64 tick);

/* In a child of a fork, whose only thread is @thread: frees the slots of all the others. */
FR_PRIVATE void fr_arena_after_fork(uintptr_t thread);
/* Locks each slot for ever, and unmaps what no call is using. @thread is the calling one. */
FR_PRIVATE void fr_arena_close(uintptr_t thread, u64 flags);

#endif
