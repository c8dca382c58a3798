// SPDX-License-Identifier: MIT
/* Where the bytes of a slow call come from: the buffer, requests, or the fallback. */
#include "call.h"
#include "lib/sanitizers.h"
#include "lib/seed/kernel.h"
#include "seeded.h"
#include "thread.h"

/* Up to here, the kernel makes the bytes sooner than a new generator can be seeded. */
#define MOST_FROM_KERNEL 4096
/* The widest ciphers make this much at a time, however little of it is wanted. */
#define CIPHER_TURN 1024

/* All of a short job, and of a long one the bytes beyond its last whole turn of the cipher. */
static size_t share_for_buffer(const struct fr_call *call, const struct fr_job *job)
{
	size_t most = FR_MOST_FROM_BUFFER(call->settings.buffer_size);
	size_t share = job->len <= most ? job->len : job->len % CIPHER_TURN;

	if (job->additional.len || call->settings.sources.flags & FASTRAND_PREDICTION_RESISTANCE ||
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

static int fill_directly(struct fr_call *call, u8 *out, size_t len, struct fr_span additional)
{
	for (;;) {
		size_t piece = fr_request_len(&call->settings.limits, len);
		int err = fr_request(call, out, piece, additional);

		/* After the last request of any other attempt, fr_call_run() asks. */
		if (!err && (piece < len || call->is_last_attempt) && fr_call_is_disturbed(call))
			err = call->is_last_attempt ? fr_call_carry_on(call, out, piece) : -EAGAIN;
		out += piece;
		len -= piece;
		if (!err && len)
			err = fr_call_follow_tick(call);
		if (err || !len)
			return err;
		additional = fr_input_for_later_requests(additional);
	}
}

static int attempt_job(struct fr_call *call, void *work)
{
	const struct fr_job *job = work;
	size_t buffered = share_for_buffer(call, job), direct = job->len - buffered;
	int err = 0;

	/* The request comes first, so that a reseed that it finds due also drops the buffer. */
	if (direct || !buffered)
		err = fill_directly(call, job->out, direct, job->additional);
	return err || !buffered ? err : fill_from_buffer(call, job->out + direct, buffered);
}

bool fr_kernel_suffices(const struct fastrand_rng *rng, const struct fr_sources *sources)
{
	const struct fr_witnesses none = FR_NO_WITNESSES;

	if (sources->callback || (rng->settings && rng->settings->personalization.len) ||
	    fr_has_deferred_input(rng) || fr_has_deferred_input(&fr_spare_rng) ||
	    fr_devices_changed(&none, sources->flags))
		return false;
	/* A process that can have no state would otherwise never find the module. */
	fr_use_devices(sources, NULL, 0);
	return !fr_devices_changed(&none, sources->flags);
}

int fr_call_fill(struct fr_call *call, struct fr_job *job)
{
	/* The fallback is the kernel, or a one-shot generator where that is not enough. */
	if (!call->is_owner && job->len <= MOST_FROM_KERNEL && !job->additional.len &&
	    fr_kernel_suffices(call->rng, &call->settings.sources))
		return fr_kernel_entropy(job->out, job->len);
	return fr_call_run(call, attempt_job, job);
}

FR_NOINLINE int fr_serve(struct fastrand_rng *rng, struct fr_job *job, u64 flags)
{
	struct fr_call call;
	int err = fr_call_begin(&call, rng, fr_frame());

	call.settings.sources.flags |= flags;
	if (!err)
		err = call.settings.seeded ? fr_seeded_read(call.state, job->out, job->len) :
					     fr_call_fill(&call, job);
	if (err)
		fr_wipe(job->out, job->len);
	fr_announce_write(job->out, job->len);
	return fr_call_end(&call, err);
}
