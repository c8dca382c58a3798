// SPDX-License-Identifier: MIT
/*
 * The library's side of a reserve. The head survives a fork. The bytes lie in front of a struct
 * fr_state, whose epoch and tick are what the inline takes compare: an arena slot's, so that a fork
 * wipes them, or a seeded instance's own, so that the stream has one cursor.
 */
#include <stdlib.h>

#include "arena.h"
#include "call.h"
#include "draw.h"
#include "lib/sanitizers.h"
#include "memory.h"
#include "seeded.h"

/* A miss drops what is left, so a longer take leaves the reserve alone. */
#define MOST_FROM_RESERVE 512

_Static_assert(offsetof(struct fr_state, epoch) == 0 && offsetof(struct fr_state, tick) == 8,
	       "the takes in fastrand.h read these");

struct reserve {
	struct fastrand_reserve head;
	struct fastrand_rng *source;
	/* NULL until the first refill. */
	struct fastrand_rng *slot;
};

static void watch(struct fastrand_reserve *head, const struct fr_witnesses *witnesses)
{
	head->words[0] = witnesses->words[0];
	head->words[1] = witnesses->words[1];
	head->tick = &witnesses->tick->seconds;
}

int fastrand_reserve_new(struct fastrand_reserve **head, struct fastrand_rng *source)
{
	int saved_errno = errno;
	struct reserve *reserve = calloc(1, sizeof(*reserve));

	errno = saved_errno;
	*head = reserve ? &reserve->head : NULL;
	fr_announce_write(head, sizeof(void *));
	if (!reserve)
		return -ENOMEM;
	reserve->source = source;
	watch(&reserve->head, &FR_NO_WITNESSES);
	return 0;
}

void fastrand_reserve_free(struct fastrand_reserve *head)
{
	struct reserve *reserve = (struct reserve *)head;
	int saved_errno = errno;

	if (!reserve)
		return;
	if (reserve->slot)
		fr_arena_give_back(reserve->slot, fr_thread_flags());
	else if (head->end)
		fr_seeded_take_back(reserve->source->state);
	free(reserve);
	errno = saved_errno;
}

static size_t refill_size(const struct fr_settings *settings)
{
	return fr_request_len(&settings->limits,
			      fr_min(settings->buffer_size, FR_DEFAULT_BUFFER_SIZE));
}

static int attempt_refill(struct fr_call *call, void *work)
{
	struct reserve *reserve = work;
	struct fr_state *kept = reserve->slot->state;
	struct fr_settings memory = fr_default_settings;
	size_t size = refill_size(&call->settings);

	/* Another thread's fork may disturb this one too, and its child would hold the key. */
	if (call->is_last_attempt)
		return -EBUSY;
	memory.sources.flags = call->settings.sources.flags | fr_thread_flags();
	if (!(memory.sources.flags & FR_STRICT_SANDBOX))
		fr_arena_renew_wipe_on_fork(reserve->slot, call->state->tick);
	if (!kept->epoch)
		fr_state_reset(kept, &memory);
	/* Before the bytes are made, so that a fork cannot wipe them and leave these. */
	watch(&reserve->head, call->witnesses);
	kept->epoch = call->state->epoch;
	kept->tick = call->state->tick;
	return fr_request(call, fr_unused_bytes(kept, size), size, FR_NO_INPUT);
}

/* A failure leaves the reserve empty. The next take then meets it in the source. */
static FR_NOINLINE void refill(struct reserve *reserve)
{
	struct fr_call call;
	int err = fr_call_begin(&call, reserve->source, fr_frame());

	if (!err && !reserve->slot)
		reserve->slot =
			fr_arena_take_for_reserve(call.settings.sources.flags | fr_thread_flags());
	if (!err && call.is_owner && reserve->slot) {
		size_t size = refill_size(&call.settings);
		u8 *bytes = fr_unused_bytes(reserve->slot->state, size);

		if (fr_call_run(&call, attempt_refill, reserve)) {
			fr_wipe(bytes, size);
		} else {
			/* Empty until the last store, wherever a handler's longjmp cuts in. */
			fr_poke(reserve->head.next, bytes + size);
			fr_poke(reserve->head.end, bytes + size);
			fr_poke(reserve->head.next, bytes);
		}
	}
	fr_call_end(&call, 0);
}

/* Its fast path is closed for lone draws, and where the tick cannot be read in place. */
static bool is_worth_refilling(const struct fastrand_rng *source)
{
	if (source && source->settings->sources.flags & FASTRAND_PREDICTION_RESISTANCE)
		return false;
	source = source ?: fr_existing_thread_rng();
	return source && fr_peek(source->ready);
}

static FR_NOINLINE int read_seeded(struct reserve *reserve, void *out, size_t len)
{
	struct fr_call call;
	int err = fr_call_begin(&call, reserve->source, fr_frame());

	if (!err)
		err = fr_seeded_read(call.state, out, len);
	if (err)
		fr_wipe(out, len);
	else
		fr_seeded_lend(call.state, &reserve->head);
	fr_announce_write(out, len);
	return fr_call_end(&call, err);
}

FR_LEAVES_NO_TRACE int fastrand_reserve_fill(struct fastrand_reserve *head, void *out, size_t len)
{
	struct reserve *reserve = (struct reserve *)head;
	u8 *cursor = head->next;
	size_t left = (uintptr_t)cursor < (uintptr_t)head->end ? (size_t)(head->end - cursor) : 0;
	int err;

	if (!len || !out)
		return len ? -EINVAL : 0;
	if (len <= left && len <= MOST_FROM_RESERVE) {
		head->next = cursor + len;
		fr_barrier();
		fr_move_small(out, cursor, len);
		fr_barrier();
		if (fastrand_internal_holds(head)) {
			fr_announce_write(out, len);
			return 0;
		}
	}
	if (fr_is_seeded_instance(reserve->source))
		return read_seeded(reserve, out, len);
	if (len > MOST_FROM_RESERVE)
		return fastrand_rng_fill(reserve->source, out, len);
	head->next = head->end;
	fr_barrier();
	if (left)
		fr_wipe(cursor, left);
	err = fastrand_rng_fill(reserve->source, out, len);
	if (!err && is_worth_refilling(reserve->source))
		refill(reserve);
	return err;
}
