// SPDX-License-Identifier: MIT
/* The generator holds pointers, and a handler's fork would zero them, so it runs on a copy. */
#include "request.h"

#include "forks.h"
#include "memory.h"
#include "seed.h"
#include "vdso.h"

/* How old a seed may be at a request when the module does not report clones of the machine. */
#define UNWATCHED_SEED_MS 100

FR_INLINE void check_out(struct fr_call *call, struct fr_generator *copy)
{
	const struct fr_choice *choice = &call->settings.choice;

	/* A stateless call's key is on the stack between its requests too, so its mark runs on. */
	if (!call->is_stateless)
		call->forks_mark = fr_forks_mark();
	*copy = call->state->generator;
	fr_barrier();
	if (!call->state->noted[0] || !copy->seeded)
		fr_generator_init(copy, choice->algorithm, choice->builtin->ops, NULL);
}

FR_INLINE int check_in(struct fr_call *call, struct fr_generator *copy, int err)
{
	call->state->generator = *copy;
	fr_wipe(copy, sizeof(*copy));
	if (fr_likely(!fr_forked_since(call->forks_mark)))
		return err;
	call->state->seed_is_stale = true;
	call->forks_mark = fr_forks_mark();
	return err ? err : -EAGAIN;
}

static struct fr_policy policy_for(struct fr_call *call, struct fr_instant now)
{
	const struct fr_state *state = call->state;
	bool is_stale = state->seed_is_stale || !fr_is_current(call->witnesses, state);
	struct fr_policy policy = {
		.limits = call->settings.limits,
		.prediction_resistance = call->settings.flags & FASTRAND_PREDICTION_RESISTANCE,
		.age = fr_ms_between(state->seeded_at, now),
		.event = is_stale ? FR_CAUSE_CLONE : FR_CAUSE_NONE,
		.gather = fr_gather_for_call,
		.context = call,
	};

	if (!(call->witnesses->page->flags & FASTRAND_PAGE_CLONES_DETECTED) &&
	    policy.limits.age > UNWATCHED_SEED_MS)
		policy.limits.age = UNWATCHED_SEED_MS;
	return policy;
}

static int generate(struct fr_call *call, u8 *out, size_t len, struct fr_span additional)
{
	struct fr_generator copy;
	struct fr_policy policy;
	struct fr_instant now;
	int err = fr_read_clocks(&now);

	if (err)
		return err;
	policy = policy_for(call, now);
	check_out(call, &copy);
	err = fr_policy_generate(&policy, &copy, out, len, additional);
	return check_in(call, &copy, err);
}

/* The kernel's reseeds cannot be seen, but the vDSO's output still follows them. */
static FR_NOINLINE int generate_with_vdso_input(struct fr_call *call, u8 *out, size_t len,
						struct fr_span additional)
{
	u8 input[FR_ENTROPY_SIZE];
	int err;

	if (!additional.len && fr_vdso_draw(fr_vdso_state_of(call->state), input, sizeof(input)))
		additional = (struct fr_span){ input, sizeof(input) };
	else
		call->state->seed_is_stale = true;
	err = generate(call, out, len, additional);
	fr_wipe(input, sizeof(input));
	return err;
}

int fr_request(struct fr_call *call, u8 *out, size_t len, struct fr_span additional)
{
	if (fr_unlikely(call->needs_vdso_input))
		return generate_with_vdso_input(call, out, len, additional);
	return generate(call, out, len, additional);
}

int fr_request_reseed(struct fr_call *call, struct fr_span additional)
{
	const struct fr_policy policy = { .gather = fr_gather_for_call, .context = call };
	struct fr_generator copy;

	check_out(call, &copy);
	return check_in(call, &copy, fr_policy_reseed(&policy, &copy, additional));
}
