// SPDX-License-Identifier: MIT
#include "entropy.h"
#include "rng.h"

/* The structure as first released. */
#define MIN_STATUS_SIZE (offsetof(struct fastrand_status, device_error) + sizeof(int64_t))
#define MAX_STATUS_SIZE 4096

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
	default:
		return FASTRAND_DEVICE_PATH " could not be read";
	}
}

static const char *caveats(u64 flags)
{
#define CLONES                                                                                   \
	"Clones of a virtual machine are not detected: they may repeat the buffered bytes, and " \
	"up to 100 ms of output. "
#define CHECKPOINTS "A process restored twice from one checkpoint may repeat its output. "
#define SWAP "The state is not locked in memory, so it may reach swap."
#define HIBERNATION "Hibernation writes the state to disk."
	static const char *const by_detection_and_lock[2][2] = {
		{ CLONES CHECKPOINTS SWAP, CLONES CHECKPOINTS HIBERNATION },
		{ CHECKPOINTS SWAP, CHECKPOINTS HIBERNATION },
	};

	if (flags & FASTRAND_STATUS_SEEDED)
		return "Whoever knows or guesses the seed knows all the output.";
	return by_detection_and_lock[!!(flags & FASTRAND_STATUS_CLONES_DETECTED)]
				    [!!(flags & FASTRAND_STATUS_MEMORY_LOCKED)];
}

void fr_describe(const struct fastrand_rng *rng, const struct fr_settings *policy,
		 struct fastrand_status *status)
{
	const struct fr_state *state = rng->state;

	status->algorithm = policy->choice.algorithm->name;
	status->implementation = policy->choice.builtin->ops->name;
	status->buffer_size = policy->buffer_size;
	status->seeds = state->seeds;
	status->device_error = policy->seeded ? -ENOTSUP : state->device_error;
	status->device_problem = policy->seeded ? "a seeded instance takes no entropy" :
						  device_problem(state->device_error);
	if (policy->seeded)
		status->flags |= FASTRAND_STATUS_SEEDED;
	if (!status->device_error)
		status->flags |= FASTRAND_STATUS_DEVICE;
	if (rng->page != &fr_no_page) {
		status->flags |= FASTRAND_STATUS_GENERATION_PAGE;
		status->generation = state->generation;
	}
	if (rng->page->flags & FASTRAND_PAGE_CLONES_DETECTED)
		status->flags |= FASTRAND_STATUS_CLONES_DETECTED;
	if (state->locked)
		status->flags |= FASTRAND_STATUS_MEMORY_LOCKED;
	if (policy->prediction_resistance)
		status->flags |= FASTRAND_STATUS_PREDICTION_RESISTANCE;
	status->caveats = caveats(status->flags);
}

int fastrand_rng_get_status(struct fastrand_rng *rng, struct fastrand_status *status)
{
	struct fastrand_status full = { 0 };
	int saved_errno = errno, err;

	if (!status || status->size < MIN_STATUS_SIZE || status->size > MAX_STATUS_SIZE)
		return -EINVAL;
	err = fr_verdict(rng ? rng->policy->choice : fr_default_choice());
	if (!err) {
		fr_serve(fr_rng_or_thread(rng), &(struct fr_work){ .status = &full });
		if (!rng && fr_environment_is_bad())
			full.flags |= FASTRAND_STATUS_BAD_ENVIRONMENT;
		full.size = status->size;
		memset(status, 0, full.size);
		memcpy(status, &full, fr_min(full.size, sizeof(full)));
	}
	errno = saved_errno;
	return err;
}

int fastrand_get_status(struct fastrand_status *status)
{
	return fastrand_rng_get_status(NULL, status);
}
