// SPDX-License-Identifier: MIT
/* The seeded stream, version 1. It is a stored format: see libfastrand(3). */
#include "seeded.h"

#include <stdio.h>

#include "call.h"
#include "core/blake3.h"
#include "core/stack.h"
#include "memory.h"
#include "registers.h"

#define CONTEXT "fastrand seeded stream v1 "

int fr_seeded_start(struct fastrand_rng *rng, struct fr_span seed, struct fr_span personalization)
{
	struct fr_choice choice = rng->settings->choice;
	struct fr_generator *generator = &rng->state->generator;
	char context[sizeof(CONTEXT) + 16];
	u8 seed_len[8], material[64];
	const struct fr_span message[] = { { seed_len, sizeof(seed_len) }, seed, personalization };
	int err;

	snprintf(context, sizeof(context), CONTEXT "%s", choice.algorithm->name);
	fr_store_le64(seed_len, seed.len);
	fr_state_reset(rng->state, rng->settings);
	fr_blake3_derive_key(context, message, FR_ARRAY_SIZE(message), material, sizeof(material));
	fr_wipe_stack(FR_STACK_ALL);

	fr_generator_init(generator, choice.algorithm, choice.builtin->ops, NULL);
	if (choice.algorithm->cipher == FR_CIPHER_AES)
		err = fr_generator_instantiate(generator, (struct fr_span){ material, 48 },
					       (struct fr_span){ material + 48, 16 }, FR_NO_INPUT);
	else
		err = fr_generator_start_from_key(generator, material);
	fr_wipe(material, sizeof(material));
	fr_clear_registers();

	/* With witnesses that never change, the fast path needs no case for seeded instances. */
	rng->state->epoch = fr_epoch(&rng->witnesses);
	rng->state->seeds = 1;
	return err;
}

static int request_whole(struct fr_generator *generator, u8 *out)
{
	return out ? fr_generator_generate(generator, out, FR_MAX_REQUEST, FR_NO_INPUT) :
		     fr_generator_skip(generator, FR_MAX_REQUEST);
}

static size_t unused_size(const struct fr_state *state)
{
	const struct fastrand_reserve *reserve = state->lent_to;

	return reserve ? (size_t)(reserve->end - reserve->next) : fr_available(state);
}

void fr_seeded_lend(struct fr_state *state, struct fastrand_reserve *reserve)
{
	reserve->next = fr_unused_bytes(state, fr_available(state));
	reserve->end = fr_unused_bytes(state, 0);
	fr_set_available(state, 0);
	state->lent_to = reserve;
}

void fr_seeded_take_back(struct fr_state *state)
{
	struct fastrand_reserve *reserve = state->lent_to;

	if (!reserve)
		return;
	fr_set_available(state, unused_size(state));
	reserve->next = reserve->end = NULL;
	state->lent_to = NULL;
}

void fr_seeded_copy(struct fastrand_rng *copy, const struct fastrand_rng *original)
{
	struct fr_state *from = original->state, *to = copy->state;
	size_t available = unused_size(from);

	fr_state_reset(to, copy->settings);
	memcpy(fr_unused_bytes(to, available), fr_unused_bytes(from, available), available);
	fr_set_available(to, available);
	to->generator = from->generator;
	to->epoch = from->epoch;
	to->seeds = from->seeds;
	copy->last_uuid7 = original->last_uuid7;
	fr_clear_registers();
}

int fr_seeded_read(struct fr_state *state, u8 *out, u64 len)
{
	int err = 0;

	fr_seeded_take_back(state);
	while (len && !err) {
		size_t done = 0;

		if (fr_available(state)) {
			done = fr_take_buffered(state, out, len);
		} else if (len >= FR_MAX_REQUEST) {
			err = request_whole(&state->generator, out);
			done = FR_MAX_REQUEST;
		} else {
			err = request_whole(&state->generator,
					    fr_unused_bytes(state, FR_MAX_REQUEST));
			fr_set_available(state, err ? 0 : FR_MAX_REQUEST);
		}
		out = out ? out + done : NULL;
		len -= done;
	}
	return err;
}

int fastrand_rng_skip(struct fastrand_rng *rng, uint64_t len)
{
	struct fr_call call;
	int err;

	if (!fr_is_seeded_instance(rng))
		return -EINVAL;
	err = fr_call_begin(&call, rng, fr_frame());
	return fr_call_end(&call, err ? err : fr_seeded_read(call.state, NULL, len));
}

uint64_t fastrand_rng_tell(const struct fastrand_rng *rng)
{
	return fr_is_seeded_instance(rng) ? rng->state->generator.bytes - unused_size(rng->state) :
					    0;
}
