// SPDX-License-Identifier: MIT
/* A reseed that the program asks for. */
#include <stdatomic.h>

#include "call.h"

static int attempt_reseed(struct fr_call *call, void *additional)
{
	return fr_request_reseed(call, *(const struct fr_span *)additional);
}

/*
 * The state is held by another call, or there is none. So the input is left in the handle, as
 * output that depends on it, and every seed takes that in until a state has.
 */
static int defer_reseed(struct fr_call *call, struct fr_span additional)
{
	struct fastrand_rng *rng = call->rng;
	u64 digest[FR_DEFERRED_WORDS];
	int err = fr_call_fill(call, &(struct fr_job){ (u8 *)digest, sizeof(digest), additional });

	for (size_t i = 0; i < FR_DEFERRED_WORDS && !err && additional.len; i++)
		rng->deferred_input[i] ^= digest[i];
	fr_wipe(digest, sizeof(digest));
	/* Pairs with open_fast_path(). */
	rng->reseed_is_due = true;
	__atomic_store_n(&rng->ready, NULL, __ATOMIC_SEQ_CST);
	return err;
}

int fastrand_rng_reseed(struct fastrand_rng *rng, const void *additional, size_t additional_len)
{
	struct fr_span input = { additional, additional_len };
	struct fr_call call;
	int err;

	if (!fr_input_is_good(additional, additional_len) || fr_is_seeded_instance(rng))
		return -EINVAL;
	err = fr_call_begin(&call, rng, fr_frame());
	if (!err)
		err = call.is_owner ? fr_call_run(&call, attempt_reseed, &input) :
				      defer_reseed(&call, input);
	return fr_call_end(&call, err);
}
