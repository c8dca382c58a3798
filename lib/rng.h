/* SPDX-License-Identifier: MIT */
/*
 * A generator of the library has two parts. The handle survives a fork. The state is a mapping
 * that a fork turns to zeros, with the buffer in front of it. Two rules keep the output fresh:
 *
 * - Only the call that is the handle's owner touches the state (owner.h).
 * - Output counts only if, once it is made, each witness still has the value that the state noted
 *   before it was seeded (witness.h). The first witness is never 0, so the same comparison finds a
 *   fork, even one in the middle of the call.
 */
#ifndef FR_RNG_H
#define FR_RNG_H

#include "choice.h"
#include "clock.h"
#include "compiler.h"
#include "core/policy.h"
#include "fastrand.h"
#include "fastrand_ioctl.h"

/* The most that fits beside the state in 8 KiB, in whole turns of the widest cipher's loop. */
#define FR_DEFAULT_BUFFER_SIZE 7168
/* Beyond this, copying and wiping cost more than a request of the call's own. */
#define FR_MOST_FROM_BUFFER(buffer_size) ((buffer_size) / 2)
#define FR_DEFERRED_WORDS 4

struct fr_settings {
	struct fr_choice choice;
	struct fr_span personalization;
	size_t buffer_size;
	/* The age is in milliseconds. */
	struct fr_limits limits;
	fastrand_entropy_callback *entropy;
	void *entropy_context;
	/* Those of struct fastrand_options. */
	u64 flags;
	bool seeded;
};

struct fr_witnesses {
	/* The module's generation or else the kernel's, and then vmclock's word. */
	const volatile u64 *words[FASTRAND_WITNESSES];
	const volatile struct fastrand_page *page;
};

struct fr_state {
	/* The unused bytes lie from this offset, never above 0, up to here. Used ones are zero. */
	ptrdiff_t next;
	/* What the witnesses said. Only start_attempt() makes the first of them other than 0. */
	u64 noted[FASTRAND_WITNESSES];
	bool seed_is_stale;
	/* Of the latest seed. */
	bool took_cpu_random;
	int device_error;
	u64 module_generation;
	struct fr_instant seeded_at;
	u64 seeds;
	/* See fr_state_is_locked(). */
	unsigned long locked_in;
	struct fr_generator generator;
};

struct fastrand_rng {
	/* Of a thread's generator: fr_this_thread() of that thread, or 0 while the handle is free. */
	uintptr_t thread;
	/* The stack frame of the call in progress, or 0. */
	uintptr_t owner;
	/* The state while the fast path may use it, and otherwise NULL. */
	struct fr_state *ready;
	struct fr_witnesses witnesses;
	/* NULL while there is no memory that a fork wipes. */
	struct fr_state *state;
	/* NULL for a thread's generator. */
	const struct fr_settings *settings;
	/* Old compilers for i386 would align these to 4 bytes, where no access is whole. */
	_Alignas(8) _Atomic u64 last_uuid7;
	/* What reseeds that could not reach the state have left for it: see reseed.c. */
	_Alignas(8) _Atomic u64 deferred_input[FR_DEFERRED_WORDS];
	_Atomic bool reseed_is_due;
	/* With no state: until this monotonic millisecond, plain draws go straight to the kernel. */
	_Alignas(8) _Atomic u64 kernel_serves_until;
};

/* One public call's use of a generator. */
struct fr_call {
	struct fastrand_rng *rng;
	struct fr_settings settings;
	/* The generator's own two, or in a stateless call a pair that lives on the stack. */
	struct fr_state *state;
	struct fr_witnesses *witnesses;
	bool is_owner;
	bool is_stateless;
	/* The vDSO follows the kernel's reseeds, but its generation was not found. */
	bool needs_vdso_input;
	bool is_last_attempt;
	/* From when a key came onto the stack: see forks.h. */
	unsigned long forks_mark;
	int saved_errno;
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

FR_INLINE bool fr_is_current(const struct fr_witnesses *witnesses, const struct fr_state *state)
{
	/* After whatever was made, and read afresh: a handler's fork changes the state. */
	fr_barrier();
	return fr_likely(*witnesses->words[0] == state->noted[0]) &&
	       fr_likely(*witnesses->words[1] == state->noted[1]);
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
