// SPDX-License-Identifier: MIT
/*
 * All that the fast path leaves: seeding, refills, bulk output, and calls that cannot use the state.
 *
 * A signal handler may fork, and the child then returns into this code with the state turned to
 * zeros. So the generator, which holds pointers, runs on a copy on the stack, and only begin() sets
 * the generation. Whatever the child goes on to write, the generation stays 0, and the call starts
 * again from wiped memory.
 */
#include <unistd.h>

#include "entropy.h"
#include "forks.h"
#include "memory.h"

#define NONCE_SIZE 16
#define ENTROPY_SIZE 32
/* How old a seed may be at a request when nothing would report a clone of the machine. */
#define UNWATCHED_SEED_MS 100
/* The generation could rise faster than a long call can finish. */
#define MAX_ATTEMPTS 4
/* The kernel's signal frame is larger than this on every architecture. */
#define MIN_SIGNAL_FRAME 512
/* Any call that gets here uses at least this much stack. */
#define MIN_STACK_USE 2048

struct call {
	struct fastrand_rng *rng;
	struct fr_state *state;
	const struct fr_settings *policy;
	bool state_is_mapped;
	bool last_attempt;
};

static void check(int err)
{
	if (err)
		fr_die("internal error", "the generator refused a request");
}

static void drop_buffer(struct fr_state *state)
{
	fr_take_buffered(state, NULL, UINT64_MAX);
}

/* Returns the mark for check_in(). */
static unsigned long check_out(const struct call *call, struct fr_generator *generator)
{
	unsigned long mark = fr_forks_mark();

	*generator = call->state->generator;
	fr_barrier();
	if (!call->state->generation || !generator->seeded)
		fr_generator_init(generator, call->policy->choice.algorithm,
				  call->policy->choice.builtin->ops, NULL);
	return mark;
}

static void check_in(const struct call *call, struct fr_generator *generator, unsigned long mark)
{
	call->state->generator = *generator;
	fr_wipe(generator, sizeof(*generator));
	if (fr_unlikely(fr_forked_since(mark)))
		call->state->seed_is_stale = true;
}

static void seed(const struct call *call, struct fr_generator *generator, struct fr_span additional)
{
	struct fr_state *state = call->state;
	u8 input[NONCE_SIZE + 2 * ENTROPY_SIZE + sizeof(u64)];
	struct fr_span nonce = { input, generator->seeded ? 0 : NONCE_SIZE };
	struct fr_span entropy = { input + nonce.len, ENTROPY_SIZE };

	drop_buffer(state);
	state->seeded_at = fr_now();
	fr_kernel_entropy(input, nonce.len + entropy.len);
	state->device_error = fr_device_entropy(input + nonce.len + entropy.len, ENTROPY_SIZE);
	if (!state->device_error)
		entropy.len += ENTROPY_SIZE;
	/* Two resumes of one hibernation image get the same bytes from getrandom. */
	fr_store_le64(input + nonce.len + entropy.len, fr_real_time_ns());
	entropy.len += sizeof(u64);
	call->rng->page = fr_generation_page();

	if (generator->seeded)
		check(fr_generator_reseed(generator, entropy, additional));
	else
		check(fr_generator_instantiate(generator, entropy, nonce,
					       call->policy->personalization));
	fr_wipe(input, sizeof(input));
	state->seed_is_stale = false;
	state->seeds++;
}

static bool seed_is_due(const struct call *call, const struct fr_generator *generator)
{
	const struct fr_settings *policy = call->policy;
	u64 max_age = policy->reseed_interval_ms;

	if (!(call->rng->page->flags & FASTRAND_PAGE_CLONES_DETECTED) &&
	    max_age > UNWATCHED_SEED_MS)
		max_age = UNWATCHED_SEED_MS;
	return !generator->seeded || call->state->seed_is_stale || policy->prediction_resistance ||
	       !fr_is_current(call->rng, call->state) || generator->bytes >= policy->reseed_bytes ||
	       generator->requests >= policy->reseed_requests ||
	       fr_ms_since(call->state->seeded_at) >= max_age;
}

/* One request, of up to @len bytes, into @out or else the buffer. Returns its length. */
static size_t request(const struct call *call, u8 *out, size_t len, struct fr_span additional)
{
	struct fr_generator generator;
	unsigned long mark = check_out(call, &generator);
	u64 allowance;

	if (seed_is_due(call, &generator)) {
		/* SP 800-90A 9.3.1: a reseed on the way takes the additional input. */
		bool takes_input = generator.seeded;

		seed(call, &generator, additional);
		if (takes_input)
			additional = FR_NO_INPUT;
	}
	len = fr_min(len, FR_MAX_REQUEST);
	allowance = call->policy->reseed_bytes - generator.bytes;
	if (len > allowance)
		len = (size_t)allowance;
	check(fr_generator_generate(&generator, out ? out : fr_unused_bytes(call->state, len), len,
				    additional));
	check_in(call, &generator, mark);
	if (!out)
		call->state->available = len;
	return len;
}

static void reseed(const struct call *call, struct fr_span additional)
{
	struct fr_generator generator;
	unsigned long mark = check_out(call, &generator);

	if (!generator.seeded && additional.len)
		seed(call, &generator, FR_NO_INPUT);
	seed(call, &generator, additional);
	check_in(call, &generator, mark);
}

static void fill_from_buffer(const struct call *call, u8 *out, size_t len)
{
	for (;;) {
		size_t taken = fr_take_buffered(call->state, out, len);

		out += taken;
		len -= taken;
		if (!len)
			return;
		request(call, NULL, call->policy->buffer_size, FR_NO_INPUT);
	}
}

static void fill_directly(const struct call *call, u8 *out, size_t len, struct fr_span additional)
{
	u8 nowhere;

	if (!len)
		out = &nowhere;
	do {
		size_t made = request(call, out, len, additional);

		out += made;
		len -= made;
		additional = FR_NO_INPUT;
	} while (len && (call->last_attempt || fr_is_current(call->rng, call->state)));
}

static void begin(const struct call *call)
{
	struct fr_state *state = call->state;
	u64 generation = call->rng->page->generation;

	if (state->generation == generation)
		return;
	if (!state->generation && call->state_is_mapped)
		fr_state_reset(state, call->policy->buffer_size);
	drop_buffer(state);
	state->seed_is_stale = true;
	fr_barrier();
	state->generation = generation;
}

static void attempt(const struct call *call, const struct fr_work *work)
{
	begin(call);
	fr_barrier();
	if (work->reseed || work->status)
		reseed(call, work->additional);
	else if (work->additional.len || work->len > call->policy->buffer_size / 4)
		fill_directly(call, work->out, work->len, work->additional);
	else
		fill_from_buffer(call, work->out, work->len);
	/* A child may hold the key that filled it. */
	if (call->state->seed_is_stale)
		drop_buffer(call->state);
	fr_barrier();
}

/* What was made before a fork or a clone is in both copies, so the whole output is made again. */
static void work_until_current(struct call *call, const struct fr_work *work)
{
	for (unsigned int attempts = 1;; attempts++) {
		call->last_attempt = attempts >= MAX_ATTEMPTS;
		attempt(call, work);
		if (fr_is_current(call->rng, call->state) ||
		    (call->last_attempt && call->state->generation))
			return;
	}
}

static void serve_with_state(struct fastrand_rng *rng, const struct fr_settings *policy,
			     const struct fr_work *work)
{
	struct call call = { rng, rng->state, policy, .state_is_mapped = true };

	if (!work->status || !rng->state->generation)
		work_until_current(&call, work);
	if (work->status)
		fr_describe(rng, policy, work->status);
}

/* A generator that lives for one call. No fork wipes the stack, so the process ID tells of one. */
static FR_NOINLINE void serve_without_state(struct fr_settings policy, const struct fr_work *work)
{
	struct fr_state state;
	struct fastrand_rng rng = { .state = &state, .page = fr_generation_page() };
	struct call call = { &rng, &state, &policy, .state_is_mapped = false };
	pid_t process;

	policy.buffer_size = 0;
	do {
		process = getpid();
		memset(&state, 0, sizeof(state));
		work_until_current(&call, work);
	} while (process != getpid());
	if (work->status) {
		fr_describe(&rng, &policy, work->status);
		work->status->flags |= FASTRAND_STATUS_STATELESS;
	}
	fr_wipe(&state, sizeof(state));
}

/*
 * A handler that leaves by longjmp leaves the owner set. That is certain when the owner's frame is
 * where this call's stack is, or too close above for a signal frame to lie between. Any other
 * owner may be alive, on another stack.
 */
static bool owner_is_gone(uintptr_t owner, uintptr_t frame)
{
	return owner > frame - MIN_STACK_USE && owner < frame + MIN_SIGNAL_FRAME;
}

static int serve_unseeded(struct fastrand_rng *rng, const struct fr_settings *policy,
			  const struct fr_work *work, uintptr_t frame)
{
	uintptr_t owner = rng->owner;

	if (owner && !owner_is_gone(owner, frame)) {
		if (work->reseed)
			return -EBUSY;
		serve_without_state(*policy, work);
		return 0;
	}
	rng->owner = frame;
	fr_barrier();
	if (!rng->state && !rng->policy)
		fr_thread_attach();
	if (owner && rng->state)
		rng->state->generation = 0; /* it may be half written */
	if (rng->state)
		serve_with_state(rng, policy, work);
	else
		serve_without_state(*policy, work);
	fr_barrier();
	rng->owner = 0;
	return 0;
}

int fr_serve(struct fastrand_rng *rng, const struct fr_work *work)
{
	const struct fr_settings *policy = rng->policy;
	struct fr_settings of_threads;
	int saved_errno = errno, err = 0;

	if (!policy) {
		of_threads = FR_DEFAULT_POLICY;
		of_threads.choice = fr_default_choice();
		policy = &of_threads;
	}
	fr_require_selftest(policy->choice);
	if (!policy->seeded)
		err = serve_unseeded(rng, policy, work, fr_frame());
	else if (work->status)
		fr_describe(rng, policy, work->status);
	else
		fr_seeded_read(rng, work->out, work->len);
	fr_clear_registers();
	errno = saved_errno;
	return err;
}

void fr_draw_slowly(struct fastrand_rng *rng, void *out, size_t len)
{
	if (!len)
		return;
	if (!out)
		fr_die("bad argument", "the output is NULL");
	fr_serve(rng, &(struct fr_work){ .out = out, .len = len });
}
