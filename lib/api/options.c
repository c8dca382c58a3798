// SPDX-License-Identifier: MIT
/* What an instance's options mean, and which are refused. */
#include "options.h"

#include "failure.h"
#include "lib/draw/call.h"

#define MIN_BUFFER_SIZE 64
/* The structure as first released. */
#define MIN_OPTIONS_SIZE (offsetof(struct fastrand_options, flags) + sizeof(uint64_t))
#define KNOWN_FLAGS (FASTRAND_PREDICTION_RESISTANCE | FASTRAND_NO_DEVICE | FASTRAND_SANDBOXED)

struct message {
	char *text;
	size_t size;
};

#define refuse(message, err, ...) fr_refuse(err, (message).text, (message).size, __VA_ARGS__)

static int copy_options(struct fastrand_options *options, const struct fastrand_options *given,
			struct message why)
{
	if (given->size < MIN_OPTIONS_SIZE || given->size > FR_MAX_STRUCTURE_SIZE)
		return refuse(why, -EINVAL, "size: %zu is wrong; start from FASTRAND_OPTIONS_INIT",
			      given->size);
	for (size_t i = sizeof(*options); i < given->size; i++)
		if (((const u8 *)given)[i])
			return refuse(why, -E2BIG, "size: libfastrand %s has no option at byte %zu",
				      FASTRAND_VERSION, i);
	memcpy(options, given, fr_min(given->size, sizeof(*options)));
	return 0;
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
	if (options->entropy)
		return "entropy";
	return options->flags & FASTRAND_PREDICTION_RESISTANCE ? "flags" : NULL;
}

static int check_options(const struct fastrand_options *options, struct message why)
{
	unsigned long long unknown_flags = options->flags & ~KNOWN_FLAGS;
	const char *excluded = options->seed ? option_that_a_seed_excludes(options) : NULL;

	if (unknown_flags)
		return refuse(why, -EINVAL, "flags: unknown bits %#llx", unknown_flags);
	if (!fr_input_is_good(options->personalization, options->personalization_len))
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
	enum fr_rule rule = name ? fr_rule_find(name) : FR_RULE_AUTO;

	if (options->seed && rule == FR_RULE_FASTEST) {
		refuse(why, 0, "algorithm: fastest differs between CPUs, so a seed needs another");
		return -EINVAL;
	}
	if (options->seed && rule == FR_RULE_AUTO)
		choice->algorithm = &fr_algorithms[FR_AES256];
	else if (name)
		choice->algorithm = fr_algorithm_here(name);
	else if (!(fr_environment_faults() & FASTRAND_STATUS_BAD_ENVIRONMENT))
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
		name ? fr_builtins : fr_choose_for(choice->algorithm).builtin;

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

static struct fr_settings settings_from(const struct fastrand_options *options,
					struct fr_choice choice)
{
	struct fr_settings settings = fr_default_settings;

	settings.choice = choice;
	settings.seeded = options->seed;
	settings.sources =
		(struct fr_sources){ options->entropy, options->entropy_context, options->flags };
	if (!settings.seeded && fr_devices_are_off())
		settings.sources.flags |= FASTRAND_NO_DEVICE;
	if (settings.seeded)
		settings.buffer_size = FR_MAX_REQUEST;
	else if (options->buffer_size || options->flags & FASTRAND_PREDICTION_RESISTANCE)
		settings.buffer_size = options->buffer_size;
	if (options->reseed_interval_ms)
		settings.limits.age = options->reseed_interval_ms;
	if (options->reseed_bytes)
		settings.limits.bytes = options->reseed_bytes;
	if (options->reseed_requests)
		settings.limits.requests = options->reseed_requests;
	return settings;
}

int fr_read_options(const struct fastrand_options *given, struct fastrand_options *options,
		    struct fr_settings *settings, char *error, size_t error_size)
{
	struct message why = { error, error_size };
	struct fr_choice choice = { 0 };
	int err = given ? copy_options(options, given, why) : 0;

	if (!err)
		err = check_options(options, why);
	if (!err)
		err = choose_algorithm(&choice, options, why);
	if (!err)
		err = choose_builtin(&choice, options->implementation, why);
	if (!err)
		*settings = settings_from(options, choice);
	return err;
}

void fastrand_options_init(struct fastrand_options *options, size_t size)
{
	memset(options, 0, size);
	options->size = size;
}
