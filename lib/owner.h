/* SPDX-License-Identifier: MIT */
/* Every call that leaves the fast path: who owns the state, and when work has to be done again. */
#ifndef FR_OWNER_H
#define FR_OWNER_H

#include "rng.h"

/*
 * Makes @frame the owner of @rng, or of the thread's generator for NULL. If it cannot, or there is
 * no state, the call is stateless. Returns 0, -EBADMSG, or -EBUSY for a seeded instance in use.
 * fr_call_end() follows in any case, and passes @err on.
 */
int fr_call_begin(struct fr_call *call, struct fastrand_rng *rng, uintptr_t frame);
int fr_call_end(struct fr_call *call, int err);

/* Returns 0 or a negative errno: -EAGAIN if it saw that its result would not count, and stopped. */
typedef int fr_attempt(struct fr_call *call, void *work);

/* Attempts the work until no copy of the process or the machine can share the result. */
int fr_call_run(struct fr_call *call, fr_attempt *attempt, void *work);

#endif
