// SPDX-License-Identifier: MIT
/* The life of an explicit instance. */
#include <stdlib.h>
#include <sys/mman.h>

#include "failure.h"
#include "lib/draw/memory.h"
#include "lib/draw/seeded.h"
#include "lib/sanitizers.h"
#include "options.h"

struct instance {
	struct fastrand_rng rng;
	struct fr_settings settings;
	/* Kept, since a child of a fork instantiates again. */
	u8 personalization[];
};

/* malloc may make system calls that a sandboxed instance has promised not to. */
static struct instance *allocate_instance(size_t size, u64 flags)
{
	return flags & FASTRAND_SANDBOXED ? fr_map_zeros(size) : calloc(1, size);
}

static void free_instance(struct instance *instance)
{
	size_t size = sizeof(*instance) + instance->settings.personalization.len;
	bool is_mapped = instance->settings.sources.flags & FASTRAND_SANDBOXED;

	if (instance->rng.state)
		fr_state_unmap(instance->rng.state, instance->settings.buffer_size);
	fr_wipe(instance, size);
	if (is_mapped)
		munmap(instance, size);
	else
		free(instance);
}

/* A seeded one has yet to be started. */
static struct fastrand_rng *create_instance(const struct fr_settings *settings,
					    struct fr_span personalization)
{
	size_t kept = settings->seeded ? 0 : personalization.len;
	struct instance *instance =
		allocate_instance(sizeof(*instance) + kept, settings->sources.flags);
	u8 *memory;
	int err;

	if (!instance)
		return NULL;
	if (kept)
		memcpy(instance->personalization, personalization.data, kept);
	instance->settings = *settings;
	instance->settings.personalization = (struct fr_span){ instance->personalization, kept };
	instance->rng.settings = &instance->settings;
	instance->rng.witnesses = FR_NO_WITNESSES;
	err = fr_map_secret(&memory, fr_state_size(settings->buffer_size), !settings->seeded);
	if (err)
		instance->rng.owner = FR_LOCKED_FOR_EVER;
	else
		instance->rng.state = fr_state_in(memory, settings->buffer_size);
	/* Where a fork cannot wipe it, the instance does without a state. */
	if (!err || err == -ENOTSUP)
		return &instance->rng;
	free_instance(instance);
	return NULL;
}

static struct fastrand_rng *start_instance(const struct fastrand_options *options,
					   const struct fr_settings *settings)
{
	struct fr_span personalization = { options->personalization, options->personalization_len };
	struct fr_span seed = { options->seed, options->seed_len };
	struct fastrand_rng *rng = create_instance(settings, personalization);

	if (!rng || !settings->seeded || !fr_seeded_start(rng, seed, personalization))
		return rng;
	free_instance((struct instance *)rng);
	return NULL;
}

int fastrand_rng_new(struct fastrand_rng **rng, const struct fastrand_options *given, char *error,
		     size_t error_size)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct fr_settings settings;
	int saved_errno = errno;
	int err = fr_read_options(given, &options, &settings, error, error_size);

	*rng = err ? NULL : start_instance(&options, &settings);
	fr_announce_write(rng, sizeof(void *));
	if (!err && !*rng)
		err = fr_refuse(-ENOMEM, error, error_size, "%s", fastrand_strerror(-ENOMEM));
	errno = saved_errno;
	return err;
}

int fastrand_rng_copy(struct fastrand_rng **copy, const struct fastrand_rng *rng)
{
	int saved_errno = errno;

	*copy = rng ? create_instance(rng->settings, rng->settings->personalization) : NULL;
	if (fr_is_seeded_instance(*copy))
		fr_seeded_copy(*copy, rng);
	fr_announce_write(copy, sizeof(void *));
	errno = saved_errno;
	return rng && !*copy ? -ENOMEM : 0;
}

void fastrand_rng_free(struct fastrand_rng *rng)
{
	int saved_errno = errno;

	if (rng)
		free_instance((struct instance *)rng);
	errno = saved_errno;
}
