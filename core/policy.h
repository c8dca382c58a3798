/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * When a generator is seeded, and where additional input goes: SP 800-90A 9.3.1. The module and
 * the library both make every request through here. They supply the entropy, the clock and the
 * events that only they can see.
 */
#ifndef FR_POLICY_H
#define FR_POLICY_H

#include "generator.h"

#define FR_DEFAULT_RESEED_SECONDS 60
#define FR_DEFAULT_RESEED_BYTES (1ULL << 30)
#define FR_DEFAULT_RESEED_REQUESTS (1ULL << 20)

#define FR_NONCE_SIZE 16
#define FR_ENTROPY_SIZE 32
#define FR_MAX_SEED_SIZE 208
/* Of a longer additional input, only a call's first request takes all. */
#define FR_MAX_REPEATED_INPUT 256

/* Why a generator is seeded. The names are those of the module's counters. */
/* clang-format off */
#define FR_CAUSES(X)						\
	X(INITIAL, initial)					\
	X(TIME, time)						\
	X(BYTES, bytes)						\
	X(REQUESTS, requests)					\
	X(CLONE, clone)						\
	X(RESUME, resume)					\
	X(FEED, feed)						\
	X(FORCED, forced)					\
	X(HOTPLUG, hotplug)					\
	X(PREDICTION_RESISTANCE, prediction_resistance)

#define FR_CAUSE_CONSTANT(constant, name) FR_CAUSE_##constant,
enum fr_cause { FR_CAUSES(FR_CAUSE_CONSTANT) FR_CAUSE_NONE, FR_CAUSE_TICK };
/* clang-format on */

/* What one seed may serve. */
struct fr_limits {
	/* In the ticks of the caller's clock. */
	u64 age;
	u64 bytes;
	u64 requests;
};

/* The entropy input. A first seed starts with its nonce. */
struct fr_seed {
	u8 bytes[FR_MAX_SEED_SIZE];
	size_t len;
	/* Used by a first seed only. */
	struct fr_span personalization;
};

/*
 * Adds fr_seed_random_len() random bytes to the empty @seed, and then anything else that may help.
 * Returns 0 or a negative errno. Unless the cause is prediction resistance, the callback also
 * drops the bytes that it buffered under the old seed.
 */
typedef int fr_gather_seed(void *context, enum fr_cause cause, struct fr_seed *seed);

struct fr_policy {
	struct fr_limits limits;
	bool prediction_resistance;
	/* The seed's age, and what has ended its life from outside, or FR_CAUSE_NONE. */
	u64 age;
	enum fr_cause event;
	fr_gather_seed *gather;
	void *context;
};

static inline size_t fr_seed_random_len(enum fr_cause cause)
{
	return FR_ENTROPY_SIZE + (cause == FR_CAUSE_INITIAL ? FR_NONCE_SIZE : 0);
}

/* Room for @len more bytes. Each caller asserts that its parts fit FR_MAX_SEED_SIZE. */
static inline u8 *fr_seed_extend(struct fr_seed *seed, size_t len)
{
	seed->len += len;
	return seed->bytes + seed->len - len;
}

static inline bool fr_seed_is_too_old(u64 age, u64 age_limit)
{
	return age >= age_limit;
}

/*
 * Every request of a long call takes the additional input, since in the module each may meet
 * another CPU's generator. The cut keeps a call's cost from being the product of its two lengths.
 */
static inline struct fr_span fr_input_for_later_requests(struct fr_span additional)
{
	return (struct fr_span){ additional.data, fr_min(additional.len, FR_MAX_REPEATED_INPUT) };
}

/* How much of @len one request can give. */
static inline size_t fr_request_len(const struct fr_limits *limits, size_t len)
{
	len = fr_min(len, FR_MAX_REQUEST);
	return len < limits->bytes ? len : (size_t)limits->bytes;
}

/* Why a request of @len bytes needs a seed first, or FR_CAUSE_NONE. */
FR_PRIVATE enum fr_cause fr_policy_due_cause(const struct fr_policy *policy,
					     const struct fr_generator *gen, size_t len);

/* One request of at most fr_request_len(), after a seed if one is due. 0 or a negative errno. */
FR_PRIVATE int fr_policy_generate(const struct fr_policy *policy, struct fr_generator *gen, u8 *out,
				  size_t len, struct fr_span additional);

/* A reseed that the user asked for. */
FR_PRIVATE int fr_policy_reseed(const struct fr_policy *policy, struct fr_generator *gen,
				struct fr_span additional);

#endif
