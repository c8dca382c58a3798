/* SPDX-License-Identifier: MIT */
/* The path that a small call takes. In all of these a NULL @rng means the thread's generator. */
#ifndef FR_DRAW_H
#define FR_DRAW_H

#include "claim.h"
#include "registers.h"
#include "thread.h"

/* libc's memcpy would gain little even here, since its registers would have to be cleared. */
#define FR_MAX_INLINE_COPY FR_MOST_FROM_BUFFER(FR_DEFAULT_BUFFER_SIZE)

/* Works in any condition. Returns 0, or leaves zeros and returns a negative errno. */
FR_PRIVATE int fr_fill_slowly(struct fastrand_rng *rng, void *out, size_t len);

/*
 * A caller that draws seldom would pay a reseed and a refill at every draw. So the first few small
 * draws of a tick take the kernel's bytes instead. This says whether one may, and counts it.
 */
FR_PRIVATE bool fr_is_lone_draw(u64 *count, u64 tick, size_t len);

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
	if (fr_likely(len >= 16 && len <= 32)) {
		fr_move_ends(out, from, len, 16);
	} else if (len > 32) {
		for (; len > 64; len -= 32, out += 32, from += 32) {
			fr_move_ends(out, from, 32, 16);
			fr_barrier(); /* or the compiler turns the loop into calls */
		}
		fr_move_ends(out, from, len, 32);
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

/* For the owner. A fork leaves no bytes available, so the witnesses need only be asked after. */
FR_INLINE bool fr_take_small(struct fastrand_rng *rng, void *out, size_t len)
{
	struct fr_state *state = fr_peek(rng->ready);
	ptrdiff_t next;

	if (fr_unlikely(!state))
		return false;
	next = fr_peek(state->next);
	if (fr_unlikely(next + (ptrdiff_t)len > 0))
		return false;
	state->next = next + (ptrdiff_t)len;
	fr_move_small(out, (u8 *)state + next, len);
	return fr_is_current(&rng->witnesses, state);
}

/* The fast path. After false, @out holds nothing of use. */
FR_INLINE bool fr_try_draw(struct fastrand_rng *rng, void *out, size_t len)
{
	bool drawn;

	if (fr_unlikely(len > FR_MAX_INLINE_COPY))
		return false;
	if (!rng) {
		rng = fr_cached_thread_rng();
		if (fr_unlikely(!rng || !fr_claim_locally(rng)))
			return false;
		drawn = fr_take_small(rng, out, len);
		fr_release_locally(rng);
		return fr_likely(drawn);
	}
	if (fr_unlikely(!fr_claim(rng, 0, fr_frame())))
		return false;
	drawn = fr_take_small(rng, out, len);
	fr_release(rng);
	return fr_likely(drawn);
}

FR_INLINE int fr_fill(struct fastrand_rng *rng, void *out, size_t len)
{
	return fr_likely(out) && fr_try_draw(rng, out, len) ? 0 : fr_fill_slowly(rng, out, len);
}

#endif
