// SPDX-License-Identifier: MIT
/* The seeded stream, version 1. It is a stored format: see libfastrand(3). */
#include <stdio.h>

#include "core/blake3.h"
#include "core/stack.h"
#include "entropy.h"
#include "memory.h"

#define CONTEXT "fastrand seeded stream v1 "

static void check(int err)
{
	if (err)
		fr_die("internal error", "the seeded generator refused a request");
}

void fr_seeded_start(struct fastrand_rng *rng, struct fr_span seed, struct fr_span personalization)
{
	struct fr_choice choice = rng->policy->choice;
	struct fr_generator *generator = &rng->state->generator;
	char context[sizeof(CONTEXT) + 16];
	u8 seed_len[8], material[64];
	const struct fr_span message[] = { { seed_len, sizeof(seed_len) }, seed, personalization };

	snprintf(context, sizeof(context), CONTEXT "%s", choice.algorithm->name);
	fr_store_le64(seed_len, seed.len);
	fr_state_reset(rng->state, FR_MAX_REQUEST);
	fr_blake3_derive_key(context, message, FR_ARRAY_SIZE(message), material, sizeof(material));
	fr_wipe_stack(FR_STACK_ALL);

	fr_generator_init(generator, choice.algorithm, choice.builtin->ops, NULL);
	if (choice.algorithm->cipher == FR_CIPHER_AES)
		check(fr_generator_instantiate(generator, (struct fr_span){ material, 48 },
					       (struct fr_span){ material + 48, 16 }, FR_NO_INPUT));
	else
		check(fr_generator_start_from_key(generator, material));
	fr_wipe(material, sizeof(material));
	fr_clear_registers();

	/* With a page that never changes, the fast path needs no case for seeded instances. */
	rng->page = &fr_no_page;
	rng->state->generation = fr_no_page.generation;
	rng->state->seeds = 1;
}

/* Up to @len bytes, of which a NULL @out keeps none. Returns how many. */
static size_t read_some(struct fr_state *state, u8 *out, u64 len)
{
	struct fr_generator *generator = &state->generator;

	if (!state->available && len >= FR_MAX_REQUEST) {
		if (out)
			check(fr_generator_generate(generator, out, FR_MAX_REQUEST, FR_NO_INPUT));
		else
			check(fr_generator_skip(generator, FR_MAX_REQUEST));
		return FR_MAX_REQUEST;
	}
	if (!state->available) {
		check(fr_generator_generate(generator, fr_unused_bytes(state, FR_MAX_REQUEST),
					    FR_MAX_REQUEST, FR_NO_INPUT));
		state->available = FR_MAX_REQUEST;
	}
	return fr_take_buffered(state, out, len);
}

void fr_seeded_read(struct fastrand_rng *rng, u8 *out, u64 len)
{
	/* Bytes from anywhere else would silently not be the stream's. */
	if (rng->owner)
		fr_die("a seeded instance is already in use",
		       "by another thread, or by a call that a signal interrupted");
	rng->owner = fr_frame();
	fr_barrier();
	while (len) {
		size_t done = read_some(rng->state, out, len);

		out = out ? out + done : NULL;
		len -= done;
	}
	fr_barrier();
	rng->owner = 0;
}

int fastrand_rng_skip(struct fastrand_rng *rng, uint64_t len)
{
	if (!rng || !rng->policy->seeded)
		return -EINVAL;
	fr_seeded_read(rng, NULL, len);
	fr_clear_registers();
	return 0;
}
