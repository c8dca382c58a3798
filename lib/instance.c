// SPDX-License-Identifier: MIT
/* Explicit instances: their options, their life, and the calls that take additional input. */
#include <stdlib.h>

#include "entropy.h"
#include "memory.h"

#define MIN_BUFFER_SIZE 64
#define MAX_INPUT (1U << 30)
/* The structure as first released. */
#define MIN_OPTIONS_SIZE (offsetof(struct fastrand_options, flags) + sizeof(uint64_t))
#define MAX_OPTIONS_SIZE 4096

struct instance {
	struct fastrand_rng rng;
	struct fr_settings policy;
	/* Kept, since a child of a fork instantiates again. */
	u8 personalization[];
};

struct message {
	char *text;
	size_t size;
};

#define refuse(message, err, ...) fr_refuse(err, (message).text, (message).size, __VA_ARGS__)

static int copy_options(struct fastrand_options *options, const struct fastrand_options *given,
			struct message why)
{
	if (given->size < MIN_OPTIONS_SIZE || given->size > MAX_OPTIONS_SIZE)
		return refuse(why, -EINVAL, "size: %zu is wrong; start from FASTRAND_OPTIONS_INIT",
			      given->size);
	for (size_t i = sizeof(*options); i < given->size; i++)
		if (((const u8 *)given)[i])
			return refuse(why, -E2BIG, "size: libfastrand %s has no option at byte %zu",
				      FASTRAND_VERSION, i);
	memcpy(options, given, fr_min(given->size, sizeof(*options)));
	return 0;
}

static bool input_is_good(const void *data, size_t len)
{
	return (data || !len) && len <= MAX_INPUT;
}

static const char *option_that_a_seed_excludes(const struct fastrand_options *options)
{
	if (options->buffer_size)
		return "buffer_size";
	if (options->reseed_interval_ms)
		return "reseed_interval_ms";
	if (options->reseed_bytes)
		return "reseed_bytes";
	if (options->reseed_requests)
		return "reseed_requests";
	return options->flags ? "flags" : NULL;
}

static int check_options(const struct fastrand_options *options, struct message why)
{
	unsigned long long unknown_flags = options->flags & ~(u64)FASTRAND_PREDICTION_RESISTANCE;
	const char *excluded = options->seed ? option_that_a_seed_excludes(options) : NULL;

	if (unknown_flags)
		return refuse(why, -EINVAL, "flags: unknown bits %#llx", unknown_flags);
	if (!input_is_good(options->personalization, options->personalization_len))
		return refuse(why, -EINVAL, "personalization: %s",
			      options->personalization ? "longer than 1 GiB" :
							 "NULL, but it has a length");
	if (options->seed && !options->seed_len)
		return refuse(why, -EINVAL, "seed: it is empty");
	if (!options->seed && options->seed_len)
		return refuse(why, -EINVAL, "seed: NULL, but it has a length");
	if (excluded)
		return refuse(why, -EINVAL, "%s: cannot be set together with a seed", excluded);
	if (options->buffer_size && options->flags & FASTRAND_PREDICTION_RESISTANCE)
		return refuse(why, -EINVAL, "buffer_size: prediction resistance keeps no buffer");
	if (options->buffer_size &&
	    (options->buffer_size < MIN_BUFFER_SIZE || options->buffer_size > FR_MAX_REQUEST))
		return refuse(why, -EINVAL, "buffer_size: %zu is not from %d to %d",
			      options->buffer_size, MIN_BUFFER_SIZE, FR_MAX_REQUEST);
	if (options->reseed_requests > FR_MAX_REQUESTS_PER_SEED)
		return refuse(why, -EINVAL, "reseed_requests: the most is 2^48");
	return 0;
}

static int choose_algorithm(struct fr_choice *choice, const struct fastrand_options *options,
			    struct message why)
{
	const char *name = options->algorithm;

	if (name && !fr_is_auto(name))
		choice->algorithm = fr_algorithm_find(name);
	else if (options->seed)
		choice->algorithm = &fr_algorithms[FR_AES256];
	else if (name)
		choice->algorithm = fr_auto_here();
	else if (!fr_environment_is_bad())
		choice->algorithm = fr_default_choice().algorithm;
	if (choice->algorithm)
		return 0;
	if (name)
		refuse(why, 0, "algorithm: '%.64s' is not " FR_ALGORITHM_NAMES, name);
	else
		refuse(why, 0, FR_ALGORITHM_VARIABLE ": the variable must be " FR_ALGORITHM_NAMES);
	return -EINVAL;
}

static int choose_builtin(struct fr_choice *choice, const char *name, struct message why)
{
	const struct fr_builtin *builtin =
		name ? fr_builtins : fr_fastest_builtin(choice->algorithm);

	while (name && builtin->ops &&
	       (builtin->ops->kind != choice->algorithm->cipher ||
		strcmp(builtin->ops->name, name) != 0))
		builtin++;
	if (!builtin->ops)
		return refuse(why, -EINVAL, "implementation: %s has none named '%.64s'",
			      choice->algorithm->name, name);
	name = builtin->ops->name;
	if (!fr_builtin_runs_on(builtin, fr_features()))
		return refuse(why, -ENOTSUP, "implementation: this CPU cannot run %s", name);
	choice->builtin = builtin;
	if (fr_verdict(*choice))
		return refuse(why, -EBADMSG, "implementation: %s failed its self-test", name);
	return 0;
}

static struct fr_settings policy_from(const struct fastrand_options *options,
				      struct fr_choice choice)
{
	struct fr_settings policy = FR_DEFAULT_POLICY;

	policy.choice = choice;
	policy.seeded = options->seed;
	policy.prediction_resistance = options->flags & FASTRAND_PREDICTION_RESISTANCE;
	if (policy.seeded)
		policy.buffer_size = FR_MAX_REQUEST;
	else if (options->buffer_size || policy.prediction_resistance)
		policy.buffer_size = options->buffer_size;
	if (options->reseed_interval_ms)
		policy.reseed_interval_ms = options->reseed_interval_ms;
	if (options->reseed_bytes)
		policy.reseed_bytes = options->reseed_bytes;
	if (options->reseed_requests)
		policy.reseed_requests = options->reseed_requests;
	return policy;
}

static struct fastrand_rng *create(const struct fastrand_options *options, struct fr_choice choice)
{
	struct fr_span personalization = { options->personalization, options->personalization_len };
	size_t kept = options->seed ? 0 : personalization.len;
	struct instance *instance = calloc(1, sizeof(*instance) + kept);

	if (!instance)
		return NULL;
	instance->policy = policy_from(options, choice);
	instance->rng.policy = &instance->policy;
	instance->rng.page = fr_generation_page();
	/* Where a fork cannot wipe it, the instance does without a state. */
	if (fr_state_map(&instance->rng.state, instance->policy.buffer_size, !options->seed) ==
	    -ENOMEM) {
		free(instance);
		return NULL;
	}
	if (kept)
		memcpy(instance->personalization, personalization.data, kept);
	instance->policy.personalization = (struct fr_span){ instance->personalization, kept };
	if (options->seed)
		fr_seeded_start(&instance->rng,
				(struct fr_span){ options->seed, options->seed_len },
				personalization);
	return &instance->rng;
}

int fastrand_rng_new(struct fastrand_rng **rng, const struct fastrand_options *given, char *error,
		     size_t error_size)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	struct message why = { error, error_size };
	struct fr_choice choice = { 0 };
	int saved_errno = errno;
	int err = given ? copy_options(&options, given, why) : 0;

	if (!err)
		err = check_options(&options, why);
	if (!err)
		err = choose_algorithm(&choice, &options, why);
	if (!err)
		err = choose_builtin(&choice, options.implementation, why);
	*rng = err ? NULL : create(&options, choice);
	if (!err && !*rng)
		err = refuse(why, -ENOMEM, "out of memory");
	errno = saved_errno;
	return err;
}

void fastrand_rng_free(struct fastrand_rng *rng)
{
	struct instance *instance = (struct instance *)rng;
	int saved_errno = errno;

	if (!rng)
		return;
	if (rng->state)
		fr_state_unmap(rng->state, instance->policy.buffer_size);
	fr_wipe(instance, sizeof(*instance) + instance->policy.personalization.len);
	free(instance);
	errno = saved_errno;
}

static bool is_seeded(const struct fastrand_rng *rng)
{
	return rng && rng->policy->seeded;
}

int fastrand_rng_generate(struct fastrand_rng *rng, void *out, size_t len, const void *additional,
			  size_t additional_len)
{
	struct fr_work work = { out, len, .additional = { additional, additional_len } };

	if ((len && !out) || !input_is_good(additional, additional_len) ||
	    (additional_len && is_seeded(rng)))
		return -EINVAL;
	if (additional_len)
		fr_serve(fr_rng_or_thread(rng), &work);
	else
		fastrand_rng_bytes(rng, out, len);
	return 0;
}

int fastrand_rng_reseed(struct fastrand_rng *rng, const void *additional, size_t additional_len)
{
	struct fr_work work = { .additional = { additional, additional_len }, .reseed = true };

	if (!input_is_good(additional, additional_len) || is_seeded(rng))
		return -EINVAL;
	return fr_serve(fr_rng_or_thread(rng), &work);
}
