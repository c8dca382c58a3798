// SPDX-License-Identifier: MIT
/*
 * A signal handler may fork, and the child then returns into a call with the state turned to
 * zeros. Only note_witnesses() sets the epoch. So whatever the child goes on to write, the epoch
 * stays 0, and the call starts again from wiped memory. owner.pml mirrors this.
 */
#include "call.h"

#include <stdatomic.h>

#include "arena.h"
#include "claim.h"
#include "forks.h"
#include "lib/sanitizers.h"
#include "memory.h"
#include "registers.h"
#include "thread.h"

/* Witnesses could change, or forks come, faster than a long call can finish. */
#define MAX_ATTEMPTS 4
/* The kernel's signal frame is larger than this on every architecture. */
#define MIN_SIGNAL_FRAME 512
/* Any caller has at least this much stack to spare. */
#define MIN_STACK_USE 2048

/*
 * A handler that leaves by longjmp leaves the owner set. That is certain when the owner's frame is
 * where this call's stack is, or too close above for a signal frame to lie between. Any other
 * owner may be alive, on another stack.
 */
static bool owner_is_gone(uintptr_t owner, uintptr_t frame)
{
	return owner > frame - MIN_STACK_USE && owner < frame + MIN_SIGNAL_FRAME;
}

static bool become_owner(struct fr_call *call, uintptr_t frame)
{
	struct fastrand_rng *rng = call->rng;
	uintptr_t owner = fr_peek(rng->owner);

	/* A seeded stream that was left half written cannot be mended. */
	if (owner && (call->settings.seeded || !owner_is_gone(owner, frame)))
		return false;
	if (!owner && !rng->settings && fr_claim_locally(rng))
		fr_poke(rng->owner, frame); /* the local claim named a deeper frame */
	else if (!fr_claim(rng, owner, frame))
		return false;
	fr_announce_claim(rng);
	if (owner)
		rng->state->epoch = 0; /* the state may be half written */
	return true;
}

int fr_call_begin(struct fr_call *call, struct fastrand_rng *rng, uintptr_t frame)
{
	int err;

	call->saved_errno = errno;
	call->rng = rng ? rng : fr_thread_rng();
	if (rng) {
		call->settings = *rng->settings;
	} else {
		call->settings = fr_default_settings;
		call->settings.choice = fr_default_choice();
		call->settings.sources.flags = fr_thread_flags();
	}
	err = fr_verdict(call->settings.choice);
	call->is_owner = !err && become_owner(call, frame);
	call->state = call->is_owner ? call->rng->state : NULL;
	call->witnesses = &call->rng->witnesses;
	/* Bytes from anywhere else would silently not be the stream's. */
	return !err && call->settings.seeded && !call->is_owner ? -EBUSY : err;
}

static void open_fast_path(struct fastrand_rng *rng)
{
	if (!fr_is_current(&rng->witnesses, rng->state) || fr_sanitizer_listens()) {
		fr_poke(rng->ready, NULL);
	} else if (!fr_peek(rng->ready)) {
		/* Pairs with defer_reseed(): this sees its flag, or it closes the path after this. */
		__atomic_store_n(&rng->ready, rng->state, __ATOMIC_SEQ_CST);
		if (rng->reseed_is_due)
			fr_poke(rng->ready, NULL);
	}
}

int fr_call_end(struct fr_call *call, int err)
{
	if (call->is_owner) {
		open_fast_path(call->rng);
		fr_announce_release(call->rng);
		fr_release(call->rng);
	}
	errno = call->saved_errno;
	fr_clear_registers();
	return err;
}

static void end_seed(struct fr_state *state)
{
	fr_drop_buffer(state);
	state->seed_is_stale = true;
}

static FR_NOINLINE void note_witnesses(struct fr_call *call)
{
	u64 flags = call->settings.sources.flags;
	struct fr_state *state = call->state;
	/* A one-shot generator has its seed from the kernel anyway, so only the devices matter. */
	struct fr_witnesses best =
		call->is_owner ? fr_best_witnesses(flags) : fr_device_witnesses(flags);
	u64 epoch = fr_epoch(&best);

	if (!state->epoch && call->is_owner)
		fr_state_reset(state, &call->settings);
	if (epoch != state->epoch || best.words[0] != call->witnesses->words[0] ||
	    best.words[1] != call->witnesses->words[1]) {
		end_seed(state);
		fr_barrier();
		state->epoch = epoch;
	}
	*call->witnesses = best;
}

static void begin_tick(struct fr_call *call, u64 tick)
{
	const struct fr_sources *sources = &call->settings.sources;
	struct fr_state *state = call->state;

	/* The process may have been restored since the last tick, and CRIU drops the advice. */
	if (call->is_owner && call->rng->settings)
		fr_state_renew_wipe_on_fork(state, call->settings.buffer_size);
	else if (call->is_owner && !(sources->flags & FR_STRICT_SANDBOX))
		fr_arena_renew_wipe_on_fork(call->rng, tick);

	if (sources->callback) {
		/* It is not asked at every tick, so a fork that wiped nothing must show otherwise. */
		u64 process = fr_process_identity(sources->flags);

		if (process != state->process)
			end_seed(state);
		state->process = process;
	} else {
		fr_drop_buffer(state);
		state->tick_has_passed = true;
	}
	state->tick = tick;
}

int fr_call_follow_tick(struct fr_call *call)
{
	u64 tick;
	int err = fr_read_tick(&tick);

	if (!err && tick != call->state->tick)
		begin_tick(call, tick);
	return err;
}

static int start_attempt(struct fr_call *call)
{
	u64 flags = call->settings.sources.flags, tick;
	struct fr_state *state = call->state;
	bool same_devices = !fr_devices_changed(call->witnesses, flags);

	call->forks_ended = fr_forks_ended();
	if (!call->is_owner)
		call->process = fr_process_identity(flags);
	else if (call->rng->reseed_is_due && atomic_exchange(&call->rng->reseed_is_due, false))
		end_seed(state);
	if (same_devices && fr_is_current(call->witnesses, state))
		return 0;
	if (fr_read_tick(&tick))
		return -ETIME;
	if (!same_devices || tick != state->tick || !fr_epoch_holds(call->witnesses, state))
		note_witnesses(call);
	if (tick != state->tick)
		begin_tick(call, tick);
	return 0;
}

static bool is_in_new_child(const struct fr_call *call)
{
	fr_barrier();
	return call->is_owner ? !call->state->epoch :
				call->process != fr_process_identity(call->settings.sources.flags);
}

bool fr_call_is_disturbed(const struct fr_call *call)
{
	/* A seed may find a device, whose witness cannot vouch for what was made before. */
	return !fr_epoch_holds(call->witnesses, call->state) ||
	       fr_devices_changed(call->witnesses, call->settings.sources.flags) ||
	       fr_forked_since(call->forks_ended) || is_in_new_child(call);
}

FR_NOINLINE int fr_call_carry_on(struct fr_call *call, u8 *out, size_t len)
{
	u8 fresh[256] = { 0 };
	int err = 0;

	end_seed(call->state);
	if (!fr_forked_since(call->forks_ended))
		return 0;
	call->forks_ended = fr_forks_ended();
	for (size_t done = 0, piece; done < len && !err; done += piece) {
		piece = fr_min(len - done, sizeof(fresh));
		err = fr_draw_entropy(&call->settings.sources, fresh, piece);
		fr_xor_and_wipe(out + done, fresh, piece);
	}
	return err;
}

/* What was made before a fork or a clone is in both copies, so all of the work is done again. */
static int attempt_until_undisturbed(struct fr_call *call, fr_attempt *attempt, void *work)
{
	for (unsigned int attempts = 1;; attempts++) {
		int err = start_attempt(call);

		call->is_last_attempt = attempts >= MAX_ATTEMPTS;
		if (!err)
			err = attempt(call, work);
		if (err ? err != -EAGAIN : !fr_call_is_disturbed(call))
			return err;
		end_seed(call->state);
		if (call->is_last_attempt && !is_in_new_child(call))
			return 0;
	}
}

static FR_NOINLINE int run_one_shot(struct fr_call *call, fr_attempt *attempt, void *work)
{
	struct fr_witnesses witnesses = FR_NO_WITNESSES;
	struct fr_state state = { 0 };
	int err;

	call->state = &state;
	call->witnesses = &witnesses;
	call->settings.buffer_size = 0;
	err = attempt_until_undisturbed(call, attempt, work);
	fr_wipe(&state, sizeof(state));
	call->state = NULL;
	call->witnesses = NULL;
	return err;
}

int fr_call_run(struct fr_call *call, fr_attempt *attempt, void *work)
{
	return call->is_owner ? attempt_until_undisturbed(call, attempt, work) :
				run_one_shot(call, attempt, work);
}
