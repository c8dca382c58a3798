/* SPDX-License-Identifier: MIT */
/* The slow path. A call either owns the generator's state, or takes the fallback. */
#ifndef FR_CALL_H
#define FR_CALL_H

#include "state.h"

#define FR_MAX_INPUT (1U << 30)

/* One public call's use of a generator. */
struct fr_call {
	struct fastrand_rng *rng;
	struct fr_settings settings;
	/* The generator's own two for the owner. In the fallback, a pair that lives on the stack. */
	struct fr_state *state;
	struct fr_witnesses *witnesses;
	bool is_owner;
	bool is_last_attempt;
	int saved_errno;
	/* From the start of the attempt. No fork wipes the stack, so a one-shot notes the process. */
	unsigned long forks_ended;
	u64 process;
};

struct fr_job {
	u8 *out;
	size_t len;
	struct fr_span additional;
};

/* Returns 0 or a negative errno: -EAGAIN if it stopped early because the call was disturbed. */
typedef int fr_attempt(struct fr_call *call, void *work);

static inline bool fr_input_is_good(const void *data, size_t len)
{
	return (data || !len) && len <= FR_MAX_INPUT;
}

/*
 * call.c. Makes @frame the owner of @rng, or of the thread's generator for NULL, if it can. Returns
 * 0, -EBADMSG, or -EBUSY for a seeded instance in use. fr_call_end() follows, and passes @err on.
 */
FR_PRIVATE int fr_call_begin(struct fr_call *call, struct fastrand_rng *rng, uintptr_t frame);
FR_PRIVATE int fr_call_end(struct fr_call *call, int err);
/* Attempts the work until it is done undisturbed, or for the last time. */
FR_PRIVATE int fr_call_run(struct fr_call *call, fr_attempt *attempt, void *work);
/* Whether a copy of the process or of the machine may share what this attempt has made. */
FR_PRIVATE bool fr_call_is_disturbed(const struct fr_call *call);
/*
 * For a last attempt that was disturbed while it made @out. Forks may never stop coming, and a call
 * cannot wait, so this ends the seed, and XORs entropy over output whose key a child may hold.
 */
FR_PRIVATE int fr_call_carry_on(struct fr_call *call, u8 *out, size_t len);
/* Between two requests. A new tick calls for a reseed, but disturbs nothing. */
FR_PRIVATE int fr_call_follow_tick(struct fr_call *call);

/* request.c, within an attempt. A request is of at most fr_request_len(). */
FR_PRIVATE int fr_request(struct fr_call *call, u8 *out, size_t len, struct fr_span additional);
FR_PRIVATE int fr_request_reseed(struct fr_call *call, struct fr_span additional);

/* fill.c. A whole call with more @flags, which leaves zeros on failure; and its middle part. */
FR_PRIVATE int fr_serve(struct fastrand_rng *rng, struct fr_job *job, u64 flags);
FR_PRIVATE int fr_call_fill(struct fr_call *call, struct fr_job *job);
/* Whether a seed would hold no more than the kernel's bytes, so that those may serve as they are. */
FR_PRIVATE bool fr_kernel_suffices(const struct fastrand_rng *rng,
				   const struct fr_sources *sources);

#endif
