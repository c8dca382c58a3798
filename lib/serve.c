// SPDX-License-Identifier: MIT
/* Where the bytes of an unseeded generator come from: the buffer, a request, or the kernel. */
#include "serve.h"

#include "kernel.h"
#include "owner.h"
#include "request.h"
#include "seed.h"

/* How often a generator that has no state makes a seed all the same, to look for the devices. */
#define DEVICE_SEARCH_MS 100

static bool suits_buffer(const struct fr_call *call, const struct fr_order *order)
{
	return order->len <= call->settings.buffer_size / 4 && !order->additional.len &&
	       !(call->settings.flags & FASTRAND_PREDICTION_RESISTANCE);
}

static int fill_from_buffer(struct fr_call *call, u8 *out, size_t len)
{
	size_t refill = fr_request_len(&call->settings.limits, call->settings.buffer_size);
	struct fr_state *state = call->state;

	for (;;) {
		size_t taken = fr_take_buffered(state, out, len);
		int err;

		out += taken;
		len -= taken;
		if (!len)
			return 0;
		err = fr_request(call, fr_unused_bytes(state, refill), refill, FR_NO_INPUT);
		if (err) {
			fr_wipe(fr_unused_bytes(state, refill), refill);
			return err;
		}
		fr_set_available(state, refill);
	}
}

/*
 * While a fork is under way, every key that is used may reach the child, and a call cannot wait
 * for the fork to end. Fresh entropy over the output makes the key useless.
 */
static FR_NOINLINE int cover_output(const struct fr_call *call, u8 *out, size_t len)
{
	u8 cover[256];
	int err = 0;

	for (size_t done = 0, piece; done < len && !err; done += piece) {
		piece = fr_min(len - done, sizeof(cover));
		err = fr_draw_entropy(&call->settings, cover, piece);
		for (size_t i = 0; i < piece && !err; i++)
			out[done + i] ^= cover[i];
	}
	fr_wipe(cover, sizeof(cover));
	return err;
}

static int fill_directly(struct fr_call *call, u8 *out, size_t len, struct fr_span additional)
{
	for (;;) {
		size_t piece = fr_request_len(&call->settings.limits, len);
		int err = fr_request(call, out, piece, additional);

		if (err == -EAGAIN && call->is_last_attempt)
			err = cover_output(call, out, piece);
		out += piece;
		len -= piece;
		if (err || !len)
			return err;
		if (!call->is_last_attempt && !fr_is_current(call->witnesses, call->state))
			return -EAGAIN;
		additional = fr_input_for_later_requests(additional);
	}
}

static int attempt_order(struct fr_call *call, void *work)
{
	const struct fr_order *order = work;

	if (suits_buffer(call, order) && !call->is_last_attempt)
		return fill_from_buffer(call, order->out, order->len);
	return fill_directly(call, order->out, order->len, order->additional);
}

/* The fast path again, for what is too long to copy inline. */
static bool take_if_buffered(const struct fr_call *call, const struct fr_order *order)
{
	if (!suits_buffer(call, order) || !call->state->noted[0] || call->rng->reseed_is_due ||
	    order->len > fr_available(call->state) ||
	    fr_take_buffered(call->state, order->out, order->len) != order->len)
		return false;
	return fr_is_current(call->witnesses, call->state);
}

static int serve_without_state(struct fr_call *call, struct fr_order *order)
{
	bool is_plain = order->len <= FR_MAX_FROM_KERNEL && !order->additional.len;
	u64 now;
	int err;

	/* Only an owner looks for the devices. */
	if (!call->is_owner && is_plain && fr_seed_is_kernels_alone(call))
		return fr_kernel_entropy(order->out, order->len);
	err = fr_call_run(call, attempt_order, order);
	if (!err && call->is_owner && fr_seed_is_kernels_alone(call) && !fr_read_monotonic_ms(&now))
		call->rng->kernel_serves_until = now + DEVICE_SEARCH_MS;
	return err;
}

int fr_serve(struct fr_call *call, struct fr_order *order)
{
	if (call->is_stateless)
		return serve_without_state(call, order);
	return take_if_buffered(call, order) ? 0 : fr_call_run(call, attempt_order, order);
}
