/* SPDX-License-Identifier: MIT */
/*
 * A generator of the library has two parts. The handle survives a fork. The state is memory that a
 * fork turns to zeros, with the buffer in front of it. Two rules keep the output fresh:
 *
 * - Only the call that is the handle's owner touches the state (claim.h).
 * - Output counts only if, once it is made, the witnesses still give the epoch that the state noted
 *   before it was seeded. No epoch is 0, so the same comparison finds a fork, even in mid-call.
 *   The seed must also be from this tick, or else the output takes the kernel's bytes too.
 */
#ifndef FR_STATE_H
#define FR_STATE_H

#include "choice.h"
#include "lib/seed/seed.h"

/* The most that fits beside the state in 8 KiB, in whole turns of the widest cipher's loop. */
#define FR_DEFAULT_BUFFER_SIZE 7168
/* Beyond this, copying and wiping cost more than a request of the call's own. */
#define FR_MOST_FROM_BUFFER(buffer_size) ((buffer_size) / 2)
#define FR_DEFERRED_WORDS 4

struct fr_settings {
	struct fr_choice choice;
	struct fr_sources sources;
	struct fr_span personalization;
	size_t buffer_size;
	/* The age is in milliseconds. */
	struct fr_limits limits;
	bool seeded;
};

struct fr_state {
	/* What the witnesses said. Only note_witnesses() makes the epoch other than 0. */
	u64 epoch, tick;
	/* The unused bytes lie from this offset, never above 0, up to the state. Used ones are zero. */
	ptrdiff_t next;
	/* Of a seeded instance: the reserve that has the unused bytes for now. */
	struct fastrand_reserve *lent_to;
	/* See fr_is_lone_draw(). */
	_Alignas(8) u64 lone_draws;
	/* Why the next request has to reseed, if it has. */
	bool seed_is_stale, tick_has_passed;
	struct fr_seed_record record;
	u64 seeds, seeded_at_ms;
	/* With a callback: the process that began the tick. */
	u64 process;
	struct fr_generator generator;
	/* The process that locked the memory. Last, since a wipe leaves it. */
	unsigned long locked_in;
};

struct fastrand_rng {
	/* Of a thread's generator: fr_this_thread() of that thread, or 0 while the slot is free. */
	uintptr_t thread;
	/* The stack frame of the call in progress, or 0. */
	uintptr_t owner;
	/* The state while the fast path may use it, and otherwise NULL. */
	struct fr_state *ready;
	struct fr_witnesses witnesses;
	struct fr_state *state;
	/* NULL for a thread's generator. */
	const struct fr_settings *settings;
	/* Old compilers for i386 would align these to 4 bytes, where no access is whole. */
	_Alignas(8) _Atomic u64 last_uuid7;
	/* What reseeds that could not reach the state have left for it: see reseed.c. */
	_Alignas(8) _Atomic u64 deferred_input[FR_DEFERRED_WORDS];
	_Atomic bool reseed_is_due;
};

/* All but the choice of a generator. */
static const struct fr_settings fr_default_settings = {
	.buffer_size = FR_DEFAULT_BUFFER_SIZE,
	.limits = { .age = FR_DEFAULT_RESEED_SECONDS * 1000ULL,
		    .bytes = FR_DEFAULT_RESEED_BYTES,
		    .requests = FR_DEFAULT_RESEED_REQUESTS },
};

static inline bool fr_is_seeded_instance(const struct fastrand_rng *rng)
{
	return rng && rng->settings->seeded;
}

static inline bool fr_has_deferred_input(const struct fastrand_rng *rng)
{
	u64 bits = 0;

	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		bits |= rng->deferred_input[i];
	return bits;
}

FR_INLINE bool fr_epoch_holds(const struct fr_witnesses *witnesses, const struct fr_state *state)
{
	/* After whatever was made, and read afresh: a handler's fork changes the state. */
	fr_barrier();
	return fr_likely(fr_epoch(witnesses) == state->epoch);
}

/* Never true of an unseeded generator whose tick cannot be read in place. */
FR_INLINE bool fr_is_current(const struct fr_witnesses *witnesses, const struct fr_state *state)
{
	return fr_epoch_holds(witnesses, state) &&
	       fr_likely(fr_tick_value(witnesses->tick) == state->tick);
}

FR_INLINE size_t fr_available(const struct fr_state *state)
{
	return (size_t)-fr_peek(state->next);
}

FR_INLINE void fr_set_available(struct fr_state *state, size_t available)
{
	state->next = -(ptrdiff_t)available;
}

FR_INLINE u8 *fr_unused_bytes(struct fr_state *state, size_t available)
{
	return (u8 *)state - available;
}

/* Takes up to @len bytes from the buffer, and returns how many. A NULL @out drops them. */
static inline size_t fr_take_buffered(struct fr_state *state, u8 *out, u64 len)
{
	size_t available = fr_available(state);
	size_t taken = len < available ? (size_t)len : available;
	u8 *from = fr_unused_bytes(state, available);

	fr_set_available(state, available - taken);
	if (out)
		memcpy(out, from, taken);
	fr_wipe(from, taken);
	return taken;
}

static inline void fr_drop_buffer(struct fr_state *state)
{
	fr_take_buffered(state, NULL, UINT64_MAX);
}

#endif
