// SPDX-License-Identifier: MIT
/* Small draws that the fast path has refused, but that need no request either. */
#include "draw.h"

#include "call.h"
#include "lib/sanitizers.h"
#include "lib/seed/kernel.h"

/* A reseed and a refill cost about as much as five system calls, or as 1 KiB from the kernel. */
#define LONE_DRAWS_A_TICK 8
#define MOST_IN_A_LONE_DRAW 1024

FR_HOT bool fr_is_lone_draw(u64 *count, u64 tick, size_t len)
{
	/* The count is kept on top of the tick, so that it lapses with it. */
	u64 earlier = fr_peek(*count) - tick;

	if (len > MOST_IN_A_LONE_DRAW || earlier == LONE_DRAWS_A_TICK)
		return false;
	fr_poke(*count, tick + 1 + (earlier < LONE_DRAWS_A_TICK ? earlier : 0));
	return true;
}

/* The kernel's bytes make up for a seed of an earlier tick, and the buffer's keep what it adds. */
FR_INLINE bool take_over_kernels_bytes(u8 *out, u8 *from, size_t len)
{
	bool drawn = !fr_kernel_entropy(out, len);

	fr_xor_and_wipe(out, from, len);
	return drawn;
}

/* For the owner. */
FR_INLINE bool take_by_the_clock(struct fastrand_rng *rng, u8 *out, size_t len)
{
	struct fr_state *state = rng->state;
	size_t available = fr_available(state);
	u8 *from = fr_unused_bytes(state, available);
	u64 tick;

	__builtin_prefetch(from, 1);
	if (available < len || rng->reseed_is_due || !fr_epoch_holds(&rng->witnesses, state) ||
	    fr_witnessed_tick(&rng->witnesses, &tick))
		return false;
	if (tick == state->tick) {
		fr_set_available(state, available - len);
		fr_move_small(out, from, len);
		return true;
	}
	/* Or the fast path would first waste as many bytes at each lone draw. */
	fr_poke(rng->ready, NULL);
	if ((rng->settings && rng->settings->sources.callback) ||
	    !fr_is_lone_draw(&state->lone_draws, tick, len))
		return false;
	fr_set_available(state, available - len);
	return take_over_kernels_bytes(out, from, len);
}

/* In a sandbox a new state would find no device, so a thread does without one until it is busy. */
static FR_NOINLINE bool draw_without_slot(u8 *out, size_t len)
{
	static _Alignas(8) u64 lone_draws;
	struct fr_sources sources = { .flags = fr_thread_flags() };
	u64 tick;

	return sources.flags & FASTRAND_SANDBOXED && fr_kernel_suffices(&fr_spare_rng, &sources) &&
	       !fr_read_tick(&tick) && fr_is_lone_draw(&lone_draws, tick, len) &&
	       !fr_kernel_entropy(out, len);
}

/* Serves lone draws, machines whose tick cannot be read in place, and threads not in the cache. */
static FR_NOINLINE FR_HOT FR_LEAVES_NO_TRACE bool draw_without_refill(struct fastrand_rng *given,
								      u8 *out, size_t len)
{
	struct fastrand_rng *rng = given ?: fr_cached_thread_rng() ?: fr_existing_thread_rng();
	bool drawn;

	if (!rng)
		return draw_without_slot(out, len);
	if (!(given ? fr_claim(rng, 0, fr_frame()) : fr_claim_locally(rng)))
		return false;
	fr_announce_claim(rng);
	drawn = take_by_the_clock(rng, out, len) && fr_epoch_holds(&rng->witnesses, rng->state);
	fr_announce_release(rng);
	fr_release(rng);
	return drawn;
}

FR_NOINLINE FR_HOT int fr_fill_slowly(struct fastrand_rng *rng, void *out, size_t len)
{
	size_t buffer_size = rng ? rng->settings->buffer_size : FR_DEFAULT_BUFFER_SIZE;

	if (!len)
		return 0;
	if (!out)
		return -EINVAL;
	if (len > FR_MOST_FROM_BUFFER(buffer_size) || fr_is_seeded_instance(rng) ||
	    !draw_without_refill(rng, out, len))
		return fr_serve(rng, &(struct fr_job){ out, len, FR_NO_INPUT }, 0);
	fr_announce_write(out, len);
	return 0;
}
