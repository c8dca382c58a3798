// SPDX-License-Identifier: MIT
#include "seed.h"

#include <stdatomic.h>

#include "kernel.h"
#include "processor.h"
#include "sanitizers.h"
#include "thread.h"
#include "witness.h"

#define DEFERRED_SIZE (FR_DEFERRED_WORDS * sizeof(u64))

_Static_assert(FR_NONCE_SIZE + 2 * FR_ENTROPY_SIZE + FR_CPU_RANDOM_SIZE + sizeof(u64) +
			       2 * DEFERRED_SIZE <=
		       FR_MAX_SEED_SIZE,
	       "every part of a seed fits");

static bool may_open_devices(const struct fr_settings *settings)
{
	return !(settings->flags & (FASTRAND_NO_DEVICE | FASTRAND_SANDBOXED));
}

static int visit_devices(const struct fr_call *call, u8 *out, size_t len)
{
	if (!may_open_devices(&call->settings))
		return -ECANCELED;
	if (call->is_owner)
		return fr_devices_visit(call->rng, out, len);
	/*
	 * Nobody would close what a longjmp left open here. So the device is used only where
	 * nothing else could make two clones differ.
	 */
	if (fr_watches_module(call->witnesses) && !call->state->took_cpu_random)
		return fr_devices_visit(NULL, out, len);
	return -EBUSY;
}

int fr_draw_entropy(const struct fr_settings *settings, u8 *out, size_t len)
{
	if (!settings->entropy)
		return fr_kernel_entropy(out, len);
	fr_announce_arguments(3);
	return settings->entropy(settings->entropy_context, out, len) ? -EIO : 0;
}

/* Whatever may differ between two copies of a machine whose kernels give the same bytes. */
static int add_machine_input(const struct fr_call *call, struct fr_seed *seed)
{
	struct fr_state *state = call->state;
	u64 real_time;
	int err;

	state->took_cpu_random =
		fr_watches_a_device(call->witnesses) && fr_cpu_random(seed->bytes + seed->len);
	if (state->took_cpu_random)
		fr_seed_extend(seed, FR_CPU_RANDOM_SIZE);
	state->device_error = visit_devices(call, seed->bytes + seed->len, FR_ENTROPY_SIZE);
	if (!state->device_error)
		fr_seed_extend(seed, FR_ENTROPY_SIZE);
	/* Two resumes of one hibernation image get the same bytes from getrandom. */
	err = fr_read_real_time_ns(&real_time);
	if (!err)
		fr_store_le64(fr_seed_extend(seed, sizeof(real_time)), real_time);
	return err;
}

/* Only a state keeps what it is given, so only a state uses the input up. */
static void add_deferred_input(struct fastrand_rng *rng, bool use_up, struct fr_seed *seed)
{
	if (!fr_has_deferred_input(rng))
		return;
	for (size_t i = 0; i < FR_DEFERRED_WORDS; i++)
		fr_store_le64(fr_seed_extend(seed, sizeof(u64)),
			      use_up ? atomic_exchange(&rng->deferred_input[i], 0) :
				       rng->deferred_input[i]);
}

int fr_gather_for_call(void *context, enum fr_cause cause, struct fr_seed *seed)
{
	const struct fr_call *call = context;
	struct fr_state *state = call->state;
	size_t len = fr_seed_random_len(cause);
	int err = 0;

	if (cause != FR_CAUSE_PREDICTION_RESISTANCE) {
		fr_drop_buffer(state);
		err = fr_read_clocks(&state->seeded_at);
	}
	if (!err)
		err = fr_draw_entropy(&call->settings, fr_seed_extend(seed, len), len);
	if (!err && !call->settings.entropy)
		err = add_machine_input(call, seed);
	if (err)
		return err;
	if (call->settings.entropy) {
		visit_devices(call, NULL, 0); /* for their pages alone */
		state->device_error = -ECANCELED;
	}
	add_deferred_input(call->rng, !call->is_stateless, seed);
	/* The thread may have reseeded before it could have a handle. */
	if (!call->rng->settings)
		add_deferred_input(&fr_spare_rng, false, seed);
	seed->personalization = call->settings.personalization;
	state->module_generation = fr_watches_module(call->witnesses) ? state->noted[0] : 0;
	state->seed_is_stale = false;
	state->seeds++;
	return 0;
}

bool fr_seed_is_kernels_alone(const struct fr_call *call)
{
	const struct fr_settings *settings = &call->settings;
	struct fr_witnesses witnesses = fr_device_witnesses(settings);

	return !settings->entropy && !settings->personalization.len &&
	       !fr_watches_a_device(&witnesses) && !fr_has_deferred_input(call->rng) &&
	       !fr_has_deferred_input(&fr_spare_rng);
}
