// SPDX-License-Identifier: MIT
/*
 * A signal handler may fork, and the child then returns into a call with the state turned to
 * zeros. Only start_attempt() notes the witnesses. So whatever the child goes on to write, the
 * first noted value stays 0, and the call starts again from wiped memory. owner.pml mirrors this.
 */
#include "owner.h"

#include <stdatomic.h>
#include <unistd.h>

#include "claim.h"
#include "forks.h"
#include "memory.h"
#include "registers.h"
#include "sandbox.h"
#include "sanitizers.h"
#include "thread.h"
#include "witness.h"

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
	if (owner) {
		fr_devices_forget_user(rng);
		if (rng->state)
			rng->state->noted[0] = 0; /* the state may be half written */
	}
	if (!rng->state && !rng->settings &&
	    !fr_state_map(&rng->state, FR_DEFAULT_BUFFER_SIZE, true))
		rng->kernel_serves_until = 0;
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
		call->settings.flags = fr_thread_flags();
	}
	err = fr_verdict(call->settings.choice);
	call->is_owner = !err && become_owner(call, frame);
	call->state = call->is_owner ? call->rng->state : NULL;
	call->witnesses = &call->rng->witnesses;
	call->is_stateless = !call->state;
	/* Bytes from anywhere else would silently not be the stream's. */
	return !err && call->settings.seeded && call->is_stateless ? -EBUSY : err;
}

static void open_fast_path(struct fastrand_rng *rng)
{
	if (!rng->state || !rng->state->noted[0] || fr_sanitizer_listens() || fr_peek(rng->ready))
		return;
	/* Pairs with defer_reseed(): either this sees its flag, or it closes the path after this. */
	__atomic_store_n(&rng->ready, rng->state, __ATOMIC_SEQ_CST);
	if (rng->reseed_is_due)
		fr_poke(rng->ready, NULL);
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

static bool watch_the_same(const struct fr_witnesses *a, const struct fr_witnesses *b)
{
	return a->words[0] == b->words[0] && a->words[1] == b->words[1];
}

static void start_attempt(struct fr_call *call)
{
	struct fr_state *state = call->state;
	struct fr_witnesses best;
	bool reseed_is_due = false;

	if (!call->is_stateless) {
		if (!state->noted[0])
			fr_state_reset(state, &call->settings);
		reseed_is_due = call->rng->reseed_is_due &&
				atomic_exchange(&call->rng->reseed_is_due, false);
	}
	fr_find_best_witnesses(call, &best);
	if (!reseed_is_due && watch_the_same(&best, call->witnesses) && fr_is_current(&best, state))
		return;
	fr_drop_buffer(state);
	state->seed_is_stale = true;
	*call->witnesses = best;
	fr_barrier();
	state->noted[1] = *best.words[1];
	fr_barrier();
	state->noted[0] = *best.words[0];
}

/* A seed may find a device, whose witness cannot vouch for what was made before it was noted. */
static bool found_new_witness(const struct fr_call *call)
{
	struct fr_witnesses offered = fr_device_witnesses(&call->settings);

	return offered.page != call->witnesses->page ||
	       offered.words[1] != call->witnesses->words[1];
}

/* What was made before a fork or a clone is in both copies, so all of the work is done again. */
static int attempt_until_current(struct fr_call *call, fr_attempt *attempt, void *work)
{
	for (unsigned int attempts = 1;; attempts++) {
		int err;

		call->is_last_attempt = attempts >= MAX_ATTEMPTS;
		start_attempt(call);
		fr_barrier();
		err = attempt(call, work);
		fr_barrier();
		if (err && err != -EAGAIN)
			return err;
		if (call->is_last_attempt ? call->state->noted[0] :
					    !err && !found_new_witness(call) &&
						    fr_is_current(call->witnesses, call->state))
			return 0;
	}
}

/* A sandboxed instance may not ask the kernel, and so sees only the forks that libc makes. */
static unsigned long identify_process(const struct fr_settings *settings)
{
	return settings->flags & FASTRAND_SANDBOXED ? fr_process_number() : (unsigned long)getpid();
}

/* A generator that lives for one call. No fork wipes the stack, so the process is asked instead. */
static FR_NOINLINE int run_without_state(struct fr_call *call, fr_attempt *attempt, void *work)
{
	struct fr_witnesses witnesses = FR_NO_WITNESSES;
	struct fr_state state;
	unsigned long process;
	int err;

	call->state = &state;
	call->witnesses = &witnesses;
	call->settings.buffer_size = 0;
	call->forks_mark = fr_forks_mark();
	do {
		process = identify_process(&call->settings);
		memset(&state, 0, sizeof(state));
		err = attempt_until_current(call, attempt, work);
	} while (!err && process != identify_process(&call->settings));
	fr_wipe(&state, sizeof(state));
	call->state = NULL;
	call->witnesses = NULL;
	return err;
}

int fr_call_run(struct fr_call *call, fr_attempt *attempt, void *work)
{
	return call->is_stateless ? run_without_state(call, attempt, work) :
				    attempt_until_current(call, attempt, work);
}
