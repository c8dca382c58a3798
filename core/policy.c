// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "policy.h"

enum fr_cause fr_policy_due_cause(const struct fr_policy *policy, const struct fr_generator *gen,
				  size_t len)
{
	if (!gen->seeded)
		return FR_CAUSE_INITIAL;
	if (policy->event != FR_CAUSE_NONE)
		return policy->event;
	if (fr_seed_is_too_old(policy->age, policy->limits.age))
		return FR_CAUSE_TIME;
	if (gen->bytes + len > policy->limits.bytes)
		return FR_CAUSE_BYTES;
	if (gen->requests >= policy->limits.requests)
		return FR_CAUSE_REQUESTS;
	return policy->prediction_resistance ? FR_CAUSE_PREDICTION_RESISTANCE : FR_CAUSE_NONE;
}

static int instantiate_from(struct fr_generator *gen, const struct fr_seed *seed)
{
	const struct fr_span nonce = { seed->bytes, FR_NONCE_SIZE };
	const struct fr_span entropy = { seed->bytes + nonce.len, seed->len - nonce.len };

	return fr_generator_instantiate(gen, entropy, nonce, seed->personalization);
}

/* A failure leaves the generator unseeded, so a seed that was due is never put off. */
static FR_NOINLINE int seed_generator(const struct fr_policy *policy, struct fr_generator *gen,
				      enum fr_cause cause, struct fr_span additional)
{
	struct fr_seed seed = { .len = 0 };
	int err = policy->gather(policy->context, cause, &seed);

	if (err)
		fr_generator_wipe(gen);
	else if (cause == FR_CAUSE_INITIAL)
		err = instantiate_from(gen, &seed);
	else
		err = fr_generator_reseed(gen, (struct fr_span){ seed.bytes, seed.len },
					  additional);
	fr_wipe(&seed, sizeof(seed));
	return err;
}

int fr_policy_generate(const struct fr_policy *policy, struct fr_generator *gen, u8 *out,
		       size_t len, struct fr_span additional)
{
	enum fr_cause cause = fr_policy_due_cause(policy, gen, len);

	if (cause != FR_CAUSE_NONE) {
		int err = seed_generator(policy, gen, cause, additional);

		if (err)
			return err;
		/* Step 7: a reseed takes the additional input in the request's place. */
		if (cause != FR_CAUSE_INITIAL)
			additional = FR_NO_INPUT;
	}
	return fr_generator_generate(gen, out, len, additional);
}

int fr_policy_reseed(const struct fr_policy *policy, struct fr_generator *gen,
		     struct fr_span additional)
{
	if (!gen->seeded) {
		int err = seed_generator(policy, gen, FR_CAUSE_INITIAL, FR_NO_INPUT);

		/* A first seed has no place for additional input, so a second follows. */
		if (err || !additional.len)
			return err;
	}
	return seed_generator(policy, gen, FR_CAUSE_FORCED, additional);
}
