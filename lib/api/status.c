// SPDX-License-Identifier: MIT
/* What a generator says of itself. */
#include "detection.h"
#include "lib/draw/memory.h"
#include "lib/sanitizers.h"
#include "options.h"

/* The structures as first released. */
#define MIN_STATUS_SIZE (offsetof(struct fastrand_status, device_error) + sizeof(int64_t))
#define MIN_WITNESSES_SIZE (offsetof(struct fastrand_witnesses, values) + 2 * sizeof(uint64_t))

const char *fastrand_version(void)
{
	return FASTRAND_VERSION;
}

static const char *device_problem(int err)
{
	switch (err) {
	case 0:
		return NULL;
	case -ENOENT:
	case -ENOTDIR:
		return FASTRAND_DEVICE_PATH " does not exist";
	case -EACCES:
	case -EPERM:
		return "permission to open " FASTRAND_DEVICE_PATH " was refused";
	case -ENODEV:
	case -ENXIO:
		return FASTRAND_DEVICE_PATH " is not the module's device";
	case -EMFILE:
	case -ENFILE:
		return "no descriptor was free to open " FASTRAND_DEVICE_PATH;
	case -ENOTSUP:
		return "a seeded instance takes no entropy";
	case -ECANCELED:
		return FR_DEVICE_VARIABLE "=off or an option of the instance rules it out";
	default:
		return FASTRAND_DEVICE_PATH " could not be read";
	}
}

static const char *caveats(const struct fastrand_status *status)
{
#define CALLBACK "Copies of the process or the machine differ only as the entropy callback does. "
#define UNDETECTED \
	"Clones of a virtual machine are not detected: they repeat for as long as getrandom does. "
#define REPORTED "Clones may repeat each other in the moment before they are reported. "
#define SWAP "The state is not locked in memory, so it may reach swap."
#define HIBERNATION "Hibernation writes the state to disk."
	static const char *const by_detection_and_lock[][2] = {
		{ UNDETECTED SWAP, UNDETECTED HIBERNATION },
		{ REPORTED SWAP, REPORTED HIBERNATION },
		{ SWAP, HIBERNATION },
	};
	bool is_locked = status->flags & FASTRAND_STATUS_MEMORY_LOCKED;

	if (status->flags & FASTRAND_STATUS_SEEDED)
		return "Whoever knows or guesses the seed knows all the output.";
	if (!(status->flags & FASTRAND_STATUS_FOLLOWS_KERNEL))
		return is_locked ? CALLBACK HIBERNATION : CALLBACK SWAP;
	return by_detection_and_lock[status->clone_detection][is_locked];
}

static u64 flags_of(const struct fr_call *call, int device_error)
{
	const struct fr_witnesses *witnesses = call->witnesses;
	u64 flags = call->rng->settings ? 0 : fr_environment_faults();

	if (call->settings.seeded)
		flags |= FASTRAND_STATUS_SEEDED;
	if (!device_error)
		flags |= FASTRAND_STATUS_DEVICE;
	if (fr_watches_module(witnesses))
		flags |= FASTRAND_STATUS_GENERATION_PAGE;
	if (witnesses->page->flags & FASTRAND_PAGE_CLONES_DETECTED)
		flags |= FASTRAND_STATUS_CLONES_DETECTED;
	if (fr_state_is_locked(call->state))
		flags |= FASTRAND_STATUS_MEMORY_LOCKED;
	if (call->settings.sources.flags & FASTRAND_PREDICTION_RESISTANCE)
		flags |= FASTRAND_STATUS_PREDICTION_RESISTANCE;
	if (!call->is_owner)
		flags |= FASTRAND_STATUS_STATELESS;
	return flags;
}

static void describe_generator(const struct fr_call *call, struct fastrand_status *status)
{
	const struct fr_settings *settings = &call->settings;
	int device_error = settings->seeded ? -ENOTSUP : call->state->record.device_error;

	*status = (struct fastrand_status){
		.algorithm = settings->choice.algorithm->name,
		.implementation = settings->choice.builtin->ops->name,
		.device_problem = device_problem(device_error),
		.buffer_size = settings->buffer_size,
		.flags = flags_of(call, device_error),
		.seeds = call->state->seeds,
		.generation = call->state->record.module_generation,
		.device_error = device_error,
	};
	fr_describe_detection(call, status);
	status->caveats = caveats(status);
}

/* A seed is what finds the devices, so a description waits for one that the witnesses accept. */
static int seed_if_stale(struct fr_call *call)
{
	const struct fr_state *state = call->state;
	bool is_stale =
		!call->settings.seeded && (!state->generator.seeded || state->seed_is_stale);

	return is_stale ? fr_request_reseed(call, FR_NO_INPUT) : 0;
}

static int attempt_status(struct fr_call *call, void *status)
{
	int err = seed_if_stale(call);

	if (!err)
		describe_generator(call, status);
	return err;
}

/* There is room for two words. The tick's halves take the places that no better witness needs. */
static int attempt_witnesses(struct fr_call *call, void *work)
{
	const struct fr_witnesses *own = call->witnesses;
	const volatile u64 *halves[] = { &own->tick->seconds, &own->tick->nanoseconds };
	const u64 noted[] = { call->state->tick >> 32, (u32)call->state->tick };
	bool has_vmclock = fr_watches_vmclock(own);
	bool has_tick =
		own->tick != &fr_still_tick && (has_vmclock || own->words[1] == &fr_still_word);
	struct fastrand_witnesses *witnesses = work;
	/* Beside vmclock's word, or a generation, go the nanoseconds. */
	const volatile u64 *best = own->words[has_vmclock];

	if (!call->is_owner || !(has_tick || has_vmclock || call->settings.seeded))
		return -ENOTSUP;
	for (size_t i = 0; i < FASTRAND_WITNESSES; i++) {
		witnesses->words[i] = has_tick ? halves[i] : own->words[i];
		witnesses->values[i] = has_tick ? noted[i] : *own->words[i];
	}
	if (has_tick && best != &fr_still_word) {
		witnesses->words[0] = best;
		witnesses->values[0] = *best;
	}
	return seed_if_stale(call);
}

/* Nothing that describes a seeded instance ever changes, so that needs no claim. */
static int inspect(struct fastrand_rng *rng, fr_attempt *attempt, void *work)
{
	struct fr_call call;
	int err;

	if (fr_is_seeded_instance(rng)) {
		call = (struct fr_call){ .rng = rng,
					 .settings = *rng->settings,
					 .state = rng->state,
					 .witnesses = &rng->witnesses,
					 .is_owner = true };
		err = fr_verdict(call.settings.choice);
		return err ? err : attempt(&call, work);
	}
	err = fr_call_begin(&call, rng, fr_frame());
	return fr_call_end(&call, err ? err : fr_call_run(&call, attempt, work));
}

/* Into a structure of any release, which keeps the size that it begins with. */
static void copy_out(size_t *to, const void *from, size_t known_size)
{
	size_t size = *to;

	memset(to, 0, size);
	memcpy(to, from, fr_min(size, known_size));
	*to = size;
	fr_announce_write(to, size);
}

void fastrand_status_init(struct fastrand_status *status, size_t size)
{
	memset(status, 0, size);
	status->size = size;
}

int fastrand_rng_get_status(struct fastrand_rng *rng, struct fastrand_status *status)
{
	struct fastrand_status full;
	int err;

	if (!status || status->size < MIN_STATUS_SIZE || status->size > FR_MAX_STRUCTURE_SIZE)
		return -EINVAL;
	err = inspect(rng, attempt_status, &full);
	if (!err)
		copy_out(&status->size, &full, sizeof(full));
	return err;
}

int fastrand_get_status(struct fastrand_status *status)
{
	return fastrand_rng_get_status(NULL, status);
}

int fastrand_rng_get_witnesses(struct fastrand_rng *rng, struct fastrand_witnesses *witnesses)
{
	struct fastrand_witnesses full = { 0 };
	int err;

	if (!witnesses || witnesses->size < MIN_WITNESSES_SIZE ||
	    witnesses->size > FR_MAX_STRUCTURE_SIZE)
		return -EINVAL;
	err = inspect(rng, attempt_witnesses, &full);
	if (!err)
		copy_out(&witnesses->size, &full, sizeof(full));
	return err;
}

int fastrand_get_witnesses(struct fastrand_witnesses *witnesses)
{
	return fastrand_rng_get_witnesses(NULL, witnesses);
}
