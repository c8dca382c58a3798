// SPDX-License-Identifier: MIT
/* Where the bytes of an unseeded generator come from: the buffer, a request, or the kernel. */
#include "serve.h"

#include "kernel.h"
#include "owner.h"
#include "request.h"
#include "seed.h"

/* How often a generator that has no state makes a seed all the same, to look for the devices. */
#define DEVICE_SEARCH_MS 100
/* The widest ciphers make this much at a time, however little of it is wanted. */
#define CIPHER_TURN 1024

/* All of a short order, and of a long one the bytes beyond its last whole turn of the cipher. */
static size_t share_for_buffer(const struct fr_call *call, const struct fr_order *order)
{
	size_t most = FR_MOST_FROM_BUFFER(call->settings.buffer_size);
	size_t share = order->len <= most ? order->len : order->len % CIPHER_TURN;

	if (order->additional.len || call->settings.flags & FASTRAND_PREDICTION_RESISTANCE ||
	    call->is_last_attempt || share > most)
		return 0;
	return share;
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
	size_t buffered = share_for_buffer(call, order), direct = order->len - buffered;
	int err = 0;

	/* The request comes first, so that a reseed that it finds due also drops the buffer. */
	if (direct || !buffered)
		err = fill_directly(call, order->out, direct, order->additional);
	return err || !buffered ? err : fill_from_buffer(call, order->out + direct, buffered);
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
	return call->is_stateless ? serve_without_state(call, order) :
				    fr_call_run(call, attempt_order, order);
}
