// SPDX-License-Identifier: MIT
/* The calls that give bytes. */
#include "failure.h"
#include "lib/draw/call.h"

static FR_NOINLINE FR_HOT FR_LEAVES_NO_TRACE void draw_any_size(void *out, size_t len)
{
	fr_draw(NULL, out, len);
}

FR_HOT FR_LEAVES_NO_TRACE void fastrand_bytes(void *out, size_t len)
{
	/* The size of most IDs and nonces has a path of its own, with no test of the length. */
	if (fr_likely(len == 16))
		fr_draw(NULL, out, 16);
	else
		draw_any_size(out, len);
}

FR_HOT FR_LEAVES_NO_TRACE void fastrand_rng_bytes(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!rng)
		fastrand_bytes(out, len);
	else
		fr_draw(rng, out, len);
}

static FR_NOINLINE FR_HOT FR_LEAVES_NO_TRACE int fill_any_size(void *out, size_t len)
{
	return fr_fill(NULL, out, len);
}

FR_HOT FR_LEAVES_NO_TRACE int fastrand_fill(void *out, size_t len)
{
	return fr_likely(len == 16) ? fr_fill(NULL, out, 16) : fill_any_size(out, len);
}

FR_HOT FR_LEAVES_NO_TRACE int fastrand_rng_fill(struct fastrand_rng *rng, void *out, size_t len)
{
	return rng ? fr_fill(rng, out, len) : fastrand_fill(out, len);
}

int fastrand_rng_request(struct fastrand_rng *rng, void *out, size_t len, const void *additional,
			 size_t additional_len, uint64_t flags)
{
	u8 nowhere;
	struct fr_job job = { len ? out : &nowhere, len, { additional, additional_len } };

	if (!job.out || !fr_input_is_good(additional, additional_len) ||
	    flags & ~(u64)FASTRAND_PREDICTION_RESISTANCE)
		return -EINVAL;
	if (!additional_len && !flags)
		return fastrand_rng_fill(rng, out, len);
	return fr_is_seeded_instance(rng) ? -EINVAL : fr_serve(rng, &job, flags);
}

int fastrand_rng_generate(struct fastrand_rng *rng, void *out, size_t len, const void *additional,
			  size_t additional_len)
{
	return fastrand_rng_request(rng, out, len, additional, additional_len, 0);
}
