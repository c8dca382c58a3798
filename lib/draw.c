// SPDX-License-Identifier: MIT
/* The calls that give bytes, and what they do when the fast path cannot serve them. */
#include "draw.h"

#include "failure.h"
#include "kernel.h"
#include "owner.h"
#include "request.h"
#include "sanitizers.h"
#include "seeded.h"
#include "serve.h"

/* A failure leaves zeros, and never a part of the output. */
static FR_NOINLINE int fill_order(struct fastrand_rng *rng, struct fr_order *order, u64 flags)
{
	struct fr_call call;
	int err = fr_call_begin(&call, rng, fr_frame());

	call.settings.flags |= flags;
	if (!err)
		err = call.settings.seeded ? fr_seeded_read(call.state, order->out, order->len) :
					     fr_serve(&call, order);
	if (err)
		fr_wipe(order->out, order->len);
	fr_announce_write(order->out, order->len);
	return fr_call_end(&call, err);
}

/* The fast path for a thread that does not live in its home. */
static FR_NOINLINE FR_LEAVES_NO_TRACE bool try_draw_away_from_home(struct fastrand_rng *rng,
								   void *out, size_t len)
{
	return len <= FR_MAX_INLINE_COPY && fr_try_thread_draw(rng, out, len);
}

/* Where there can be no state, a draw should cost little more than the system call. */
FR_INLINE bool try_draw_from_kernel(const struct fastrand_rng *rng, void *out, size_t len)
{
	u64 until = rng->kernel_serves_until, now;
	int saved_errno;
	bool drawn;

	if (fr_likely(!until) || len > FR_MAX_FROM_KERNEL || fr_has_deferred_input(rng))
		return false;
	saved_errno = errno;
	drawn = !fr_read_monotonic_ms(&now) && now < until && !fr_kernel_entropy(out, len);
	errno = saved_errno;
	fr_announce_write(out, len);
	return drawn;
}

FR_INLINE bool try_other_short_ways(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!rng) {
		rng = fr_home_of(fr_this_thread());
		if (fr_peek(rng->thread) != fr_this_thread()) {
			rng = fr_thread_rng();
			if (rng != &fr_spare_rng && try_draw_away_from_home(rng, out, len))
				return true;
		}
	}
	return try_draw_from_kernel(rng, out, len);
}

FR_NOINLINE int fr_fill_slowly(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!len)
		return 0;
	if (!out)
		return -EINVAL;
	if (try_other_short_ways(rng, out, len))
		return 0;
	return fill_order(rng, &(struct fr_order){ out, len, FR_NO_INPUT }, 0);
}

FR_NOINLINE void fr_draw_slowly(struct fastrand_rng *rng, void *out, size_t len)
{
	int err = fr_fill_slowly(rng, out, len);

	if (err)
		fr_abort_for(err);
}

static FR_NOINLINE FR_LEAVES_NO_TRACE void draw_any_size(void *out, size_t len)
{
	fr_draw(NULL, out, len);
}

FR_LEAVES_NO_TRACE void fastrand_bytes(void *out, size_t len)
{
	/* The size of most IDs and nonces has a path of its own, with no test of the length. */
	if (fr_likely(len == 16))
		fr_draw(NULL, out, 16);
	else
		draw_any_size(out, len);
}

FR_LEAVES_NO_TRACE void fastrand_rng_bytes(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!rng)
		fastrand_bytes(out, len);
	else
		fr_draw(rng, out, len);
}

static FR_NOINLINE FR_LEAVES_NO_TRACE int fill_any_size(void *out, size_t len)
{
	return fr_fill(NULL, out, len);
}

FR_LEAVES_NO_TRACE int fastrand_fill(void *out, size_t len)
{
	return fr_likely(len == 16) ? fr_fill(NULL, out, 16) : fill_any_size(out, len);
}

FR_LEAVES_NO_TRACE int fastrand_rng_fill(struct fastrand_rng *rng, void *out, size_t len)
{
	return rng ? fr_fill(rng, out, len) : fastrand_fill(out, len);
}

int fastrand_rng_request(struct fastrand_rng *rng, void *out, size_t len, const void *additional,
			 size_t additional_len, uint64_t flags)
{
	u8 nowhere;
	struct fr_order order = { len ? out : &nowhere, len, { additional, additional_len } };

	if (!order.out || !fr_input_is_good(additional, additional_len) ||
	    flags & ~(u64)FASTRAND_PREDICTION_RESISTANCE)
		return -EINVAL;
	if (!additional_len && !flags)
		return fastrand_rng_fill(rng, out, len);
	return fr_is_seeded_instance(rng) ? -EINVAL : fill_order(rng, &order, flags);
}

int fastrand_rng_generate(struct fastrand_rng *rng, void *out, size_t len, const void *additional,
			  size_t additional_len)
{
	return fastrand_rng_request(rng, out, len, additional, additional_len, 0);
}
