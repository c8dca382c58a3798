// SPDX-License-Identifier: MIT
/*
 * The library's side of core/policy.h. The generator holds pointers, and a handler's fork would
 * zero them, so it runs on a copy.
 */
#include <stdatomic.h>

#include "call.h"
#include "thread.h"

_Static_assert(FR_MOST_GATHERED + 2 * sizeof(fr_spare_rng.deferred_input) <= FR_MAX_SEED_SIZE,
	       "every part of a seed fits");

static void add_deferred_input(struct fastrand_rng *rng, bool use_up, struct fr_seed *seed)
{
	if (!fr_has_deferred_input(rng))
		return;
	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		fr_store_le64(fr_seed_extend(seed, sizeof(u64)),
			      use_up ? atomic_exchange(&rng->deferred_input[i], 0) :
				       rng->deferred_input[i]);
}

static int gather(void *context, enum fr_cause cause, struct fr_seed *seed)
{
	const struct fr_call *call = context;
	struct fr_state *state = call->state;
	int err;

	if (cause != FR_CAUSE_PREDICTION_RESISTANCE && cause != FR_CAUSE_TICK) {
		fr_drop_buffer(state);
		state->seeded_at_ms = fr_tick_ms(state->tick);
	}
	err = fr_gather_entropy(&call->settings.sources, call->witnesses, cause, seed,
				&state->record);
	if (err)
		return err;
	/* A one-shot generator is thrown away, so it leaves the input for the next real reseed. */
	add_deferred_input(call->rng, call->is_owner, seed);
	/* The thread may have reseeded before it could have a slot. */
	if (!call->rng->settings && call->rng != &fr_spare_rng)
		add_deferred_input(&fr_spare_rng, false, seed);
	seed->personalization = call->settings.personalization;
	state->seed_is_stale = state->tick_has_passed = false;
	state->seeds++;
	return 0;
}

FR_INLINE void check_out(struct fr_call *call, struct fr_generator *copy)
{
	const struct fr_choice *choice = &call->settings.choice;

	*copy = call->state->generator;
	fr_barrier();
	if (!call->state->epoch || !copy->seeded)
		fr_generator_init(copy, choice->algorithm, choice->builtin->ops, NULL);
}

FR_INLINE int check_in(struct fr_call *call, struct fr_generator *copy, int err)
{
	call->state->generator = *copy;
	fr_wipe(copy, sizeof(*copy));
	return err;
}

int fr_request(struct fr_call *call, u8 *out, size_t len, struct fr_span additional)
{
	const struct fr_state *state = call->state;
	struct fr_generator copy;
	struct fr_policy policy = {
		.limits = call->settings.limits,
		.prediction_resistance =
			call->settings.sources.flags & FASTRAND_PREDICTION_RESISTANCE,
		/* A clock that was set back wraps round to a long time. */
		.age = fr_tick_ms(state->tick) - state->seeded_at_ms,
		.event = state->seed_is_stale ? FR_CAUSE_CLONE : FR_CAUSE_NONE,
		.gather = gather,
		.context = call,
	};

	check_out(call, &copy);
	/* Last, since every other cause brings a fuller seed. */
	if (state->tick_has_passed && fr_policy_due_cause(&policy, &copy, len) == FR_CAUSE_NONE)
		policy.event = FR_CAUSE_TICK;
	return check_in(call, &copy, fr_policy_generate(&policy, &copy, out, len, additional));
}

int fr_request_reseed(struct fr_call *call, struct fr_span additional)
{
	const struct fr_policy policy = { .gather = gather, .context = call };
	struct fr_generator copy;

	check_out(call, &copy);
	return check_in(call, &copy, fr_policy_reseed(&policy, &copy, additional));
}
