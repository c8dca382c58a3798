/* SPDX-License-Identifier: MIT */
/*
 * A generator of the library, and the path that small calls take through it.
 *
 * A generator has two parts. The handle survives a fork and holds no secret. The state is a
 * mapping that a fork turns to zeros, with the buffer in front of it. Two words keep it safe:
 *
 * - The handle's owner is set for the length of a call. A signal handler that finds it set leaves
 *   the state alone and seeds a generator of its own. One thread needs no atomic instruction.
 * - The state's generation must equal that of the page, which is never 0, before and after the
 *   output is made. So one comparison finds a fork, a clone of the machine and a forced reseed,
 *   even one in the middle of the call.
 */
#ifndef FR_RNG_H
#define FR_RNG_H

#include "choice.h"
#include "fastrand.h"
#include "fastrand_ioctl.h"
#include "system.h"

#define FR_THREAD_MEMORY 8192
/* The most that fits beside the state, in whole turns of the widest cipher's loop. */
#define FR_DEFAULT_BUFFER_SIZE 7168
/* Beyond this, libc's memcpy repays the call and the clearing of its registers. */
#define FR_MAX_INLINE_COPY 256

struct fr_settings {
	struct fr_choice choice;
	struct fr_span personalization;
	size_t buffer_size;
	u64 reseed_interval_ms;
	u64 reseed_bytes;
	u64 reseed_requests;
	bool prediction_resistance;
	bool seeded;
};

#define FR_DEFAULT_POLICY                                             \
	((struct fr_settings){ .buffer_size = FR_DEFAULT_BUFFER_SIZE, \
			       .reseed_interval_ms = 60000,           \
			       .reseed_bytes = 1 << 30,               \
			       .reseed_requests = 1 << 20 })

struct fr_state {
	/* Unused bytes, which end where this structure begins. Used ones are zero. */
	size_t available;
	volatile u64 generation;
	bool seed_is_stale;
	bool locked;
	int device_error;
	u64 seeds;
	struct fr_instant seeded_at;
	struct fr_generator generator;
};

struct fastrand_rng {
	/* The stack frame of the call in progress, or 0. */
	volatile uintptr_t owner;
	/* NULL while there is no memory that a fork wipes. */
	struct fr_state *state;
	const volatile struct fastrand_page *page;
	/* NULL for a thread's generator. */
	const struct fr_settings *policy;
	u64 last_uuid7;
};

/*
 * With this model an access is one load. glibc keeps room for so small a variable in libraries
 * that dlopen loads; musl does not.
 */
#ifdef __GLIBC__
#define FR_THREAD_LOCAL __thread __attribute__((__tls_model__("initial-exec")))
#else
#define FR_THREAD_LOCAL __thread
#endif

extern FR_THREAD_LOCAL struct fastrand_rng fr_thread_rng;

/* One call's work. With @reseed, the additional input goes into the reseed. */
struct fr_work {
	u8 *out;
	size_t len;
	struct fr_span additional;
	bool reseed;
	struct fastrand_status *status;
};

/* Works in any condition. Only a reseed can fail: -EBUSY while an interrupted call is the owner. */
int fr_serve(struct fastrand_rng *rng, const struct fr_work *work);
void fr_draw_slowly(struct fastrand_rng *rng, void *out, size_t len);

/* Gives the calling thread its state, if it can have one. */
void fr_thread_attach(void);

void fr_seeded_start(struct fastrand_rng *rng, struct fr_span seed, struct fr_span personalization);
void fr_seeded_read(struct fastrand_rng *rng, u8 *out, u64 len);

void fr_describe(const struct fastrand_rng *rng, const struct fr_settings *policy,
		 struct fastrand_status *status);

FR_INLINE struct fastrand_rng *fr_rng_or_thread(struct fastrand_rng *rng)
{
	return rng ? rng : &fr_thread_rng;
}

FR_INLINE u8 *fr_unused_bytes(struct fr_state *state, size_t available)
{
	return (u8 *)state - available;
}

FR_INLINE bool fr_is_current(const struct fastrand_rng *rng, const struct fr_state *state)
{
	return state->generation == rng->page->generation;
}

/* Moves @width to 2 * @width bytes as two pieces that may overlap. */
FR_INLINE void fr_move_ends(u8 *out, u8 *from, size_t len, size_t width)
{
	memcpy(out, from, width);
	memcpy(out + len - width, from + len - width, width);
	memset(from, 0, width);
	memset(from + len - width, 0, width);
}

/* Copies and wipes, without a call. */
FR_INLINE void fr_move_small(u8 *restrict out, u8 *restrict from, size_t len)
{
	if (fr_likely(len >= 16)) {
		for (; fr_unlikely(len > 32); len -= 16, out += 16, from += 16) {
			fr_move_ends(out, from, 16, 16);
			fr_barrier(); /* or the compiler turns the loop into calls */
		}
		fr_move_ends(out, from, len, 16);
	} else if (len >= 8) {
		fr_move_ends(out, from, len, 8);
	} else if (len >= 4) {
		fr_move_ends(out, from, len, 4);
	} else if (len >= 2) {
		fr_move_ends(out, from, len, 2);
	} else if (len) {
		fr_move_ends(out, from, 1, 1);
	}
}

/* The fast path. After false, @out holds nothing of use. */
FR_INLINE bool fr_try_draw(struct fastrand_rng *rng, void *out, size_t len)
{
	struct fr_state *state = rng->state;
	bool drawn = false;
	size_t available;

	if (fr_unlikely(len > FR_MAX_INLINE_COPY || !state || rng->owner))
		return false;
	rng->owner = fr_frame();
	fr_barrier();
	available = state->available;
	if (fr_likely(len <= available && fr_is_current(rng, state))) {
		state->available = available - len;
		fr_move_small(out, fr_unused_bytes(state, available), len);
		fr_barrier();
		drawn = fr_is_current(rng, state);
	}
	rng->owner = 0;
	return fr_likely(drawn);
}

FR_INLINE void fr_draw(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!fr_try_draw(rng, out, len))
		fr_draw_slowly(rng, out, len);
}

/* Takes up to @len bytes from the buffer, and returns how many. A NULL @out drops them. */
static inline size_t fr_take_buffered(struct fr_state *state, u8 *out, u64 len)
{
	size_t available = *(volatile size_t *)&state->available;
	size_t taken = len < available ? (size_t)len : available;
	u8 *from = fr_unused_bytes(state, available);

	state->available = available - taken;
	if (out)
		memcpy(out, from, taken);
	fr_wipe(from, taken);
	return taken;
}

#endif
