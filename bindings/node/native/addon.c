// SPDX-License-Identifier: MIT
/*
 * One call into the library for each request. The JavaScript side checks the arguments. A function's
 * data is its seeded instance, or NULL for the thread's generator.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "fastrand.h"
#include "napi.h"

struct draw {
	napi_value arguments[2];
	struct fastrand_rng *rng;
};

static napi_value throw_failure(napi_env env, int err)
{
	napi_throw_error(env, "ERR_OPERATION_FAILED", fastrand_strerror(err));
	return NULL;
}

static bool begin_draw(napi_env env, napi_callback_info info, size_t count, struct draw *draw)
{
	return !napi_get_cb_info(env, info, &count, draw->arguments, NULL, (void **)&draw->rng);
}

static napi_value take_text(napi_env env, char *text, size_t len)
{
	napi_value result = NULL;
	bool failed = napi_create_string_latin1(env, text, len, &result);

	explicit_bzero(text, len);
	return failed ? throw_failure(env, -ENOMEM) : result;
}

/* fill(view, length) */
static napi_value fill(napi_env env, napi_callback_info info)
{
	struct draw draw;
	uint32_t len;
	void *bytes;
	size_t room;
	int err;

	if (!begin_draw(env, info, 2, &draw) ||
	    napi_get_buffer_info(env, draw.arguments[0], &bytes, &room) ||
	    napi_get_value_uint32(env, draw.arguments[1], &len) || len > room)
		return throw_failure(env, -EINVAL);
	err = fastrand_rng_fill(draw.rng, bytes, len);
	return err ? throw_failure(env, err) : NULL;
}

/* below(bound) */
static napi_value below(napi_env env, napi_callback_info info)
{
	napi_value result = NULL;
	struct draw draw;
	uint64_t drawn;
	double bound;
	int err;

	if (!begin_draw(env, info, 1, &draw) ||
	    napi_get_value_double(env, draw.arguments[0], &bound))
		return throw_failure(env, -EINVAL);
	err = fastrand_rng_fill_below(draw.rng, &drawn, 1, (int64_t)bound);
	if (err)
		return throw_failure(env, err);
	napi_create_double(env, (double)(int64_t)drawn, &result);
	return result;
}

static napi_value take_uuid(napi_env env, uint8_t uuid[FASTRAND_UUID_SIZE])
{
	char text[FASTRAND_UUID_TEXT_SIZE];

	fastrand_uuid_format(text, uuid);
	explicit_bzero(uuid, FASTRAND_UUID_SIZE);
	return take_text(env, text, sizeof(text) - 1);
}

static napi_value uuid4(napi_env env, napi_callback_info info)
{
	uint8_t uuid[FASTRAND_UUID_SIZE];
	struct draw draw;
	int err;

	if (!begin_draw(env, info, 0, &draw))
		return throw_failure(env, -EINVAL);
	/* For one UUID, the call for arrays costs as much again. */
	err = fastrand_rng_fill(draw.rng, uuid, sizeof(uuid));
	uuid[6] = 0x40 | (uuid[6] & 0x0f);
	uuid[8] = 0x80 | (uuid[8] & 0x3f);
	return err ? throw_failure(env, err) : take_uuid(env, uuid);
}

static napi_value uuid7(napi_env env, napi_callback_info info)
{
	uint8_t uuid[FASTRAND_UUID_SIZE];
	struct draw draw;
	int err;

	if (!begin_draw(env, info, 0, &draw))
		return throw_failure(env, -EINVAL);
	err = fastrand_rng_fill_uuid7(draw.rng, uuid, 1);
	return err ? throw_failure(env, err) : take_uuid(env, uuid);
}

/* nanoid(length) */
static napi_value nanoid(napi_env env, napi_callback_info info)
{
	napi_value result;
	struct draw draw;
	double length;
	ssize_t len;
	char *text;

	if (!begin_draw(env, info, 1, &draw) ||
	    napi_get_value_double(env, draw.arguments[0], &length))
		return throw_failure(env, -EINVAL);
	text = malloc((size_t)length + 1);
	if (!text)
		return throw_failure(env, -ENOMEM);
	len = fastrand_rng_nanoid(draw.rng, text, (size_t)length + 1, NULL, (size_t)length);
	result = len < 0 ? throw_failure(env, (int)len) : take_text(env, text, len);
	free(text);
	return result;
}

static bool add_function(napi_env env, napi_value object, const char *name, napi_callback callback,
			 struct fastrand_rng *rng)
{
	napi_value function;

	return !napi_create_function(env, name, strlen(name), callback, rng, &function) &&
	       !napi_set_named_property(env, object, name, function);
}

static bool add_draws(napi_env env, napi_value object, struct fastrand_rng *rng)
{
	return add_function(env, object, "fill", fill, rng) &&
	       add_function(env, object, "below", below, rng) &&
	       add_function(env, object, "uuid4", uuid4, rng) &&
	       add_function(env, object, "uuid7", uuid7, rng) &&
	       add_function(env, object, "nanoid", nanoid, rng);
}

static void free_instance(napi_env env, void *rng, void *hint)
{
	(void)env;
	(void)hint;
	fastrand_rng_free(rng);
}

/*
 * seeded(seed, algorithm, personalization): three Buffers, of which the second ends in a NUL. The
 * result has the draws, which work for as long as it is reachable.
 */
static napi_value seeded(napi_env env, napi_callback_info info)
{
	struct fastrand_options options = FASTRAND_OPTIONS_INIT;
	char error[FASTRAND_ERROR_SIZE];
	napi_value arguments[3], owner, result;
	struct fastrand_rng *rng;
	size_t count = 3;

	if (napi_get_cb_info(env, info, &count, arguments, NULL, NULL) ||
	    napi_get_buffer_info(env, arguments[0], (void **)&options.seed, &options.seed_len) ||
	    napi_get_buffer_info(env, arguments[1], (void **)&options.algorithm, NULL) ||
	    napi_get_buffer_info(env, arguments[2], (void **)&options.personalization,
				 &options.personalization_len))
		return throw_failure(env, -EINVAL);
	/* An empty Buffer may have no address, which to the library would mean no seed. */
	if (!options.seed)
		options.seed = "";
	if (fastrand_rng_new(&rng, &options, error, sizeof(error))) {
		napi_throw_type_error(env, "ERR_INVALID_ARG_VALUE", error);
		return NULL;
	}
	if (napi_create_external(env, rng, free_instance, NULL, &owner)) {
		fastrand_rng_free(rng);
		return throw_failure(env, -ENOMEM);
	}
	if (napi_create_object(env, &result) ||
	    napi_set_named_property(env, result, "owner", owner) || !add_draws(env, result, rng))
		return throw_failure(env, -ENOMEM);
	return result;
}

static void set_text(napi_env env, napi_value object, const char *name, const char *text)
{
	napi_value value;

	if (!napi_create_string_latin1(env, text, strlen(text), &value))
		napi_set_named_property(env, object, name, value);
}

static napi_value status(napi_env env, napi_callback_info info)
{
	static const char *const levels[] = {
		[FASTRAND_CLONES_UNDETECTED] = "none",
		[FASTRAND_CLONES_REPORTED] = "reported",
		[FASTRAND_CLONES_IMMEDIATE] = "immediate",
	};
	struct fastrand_status found = FASTRAND_STATUS_INIT;
	int err = fastrand_get_status(&found);
	napi_value result;

	(void)info;
	if (err || napi_create_object(env, &result))
		return throw_failure(env, err ? err : -ENOMEM);
	set_text(env, result, "algorithm", found.algorithm);
	set_text(env, result, "implementation", found.implementation);
	set_text(env, result, "clones", levels[found.clone_detection]);
	return result;
}

napi_value napi_register_module_v1(napi_env env, napi_value exports)
{
	if (add_draws(env, exports, NULL) && add_function(env, exports, "seeded", seeded, NULL) &&
	    add_function(env, exports, "status", status, NULL))
		return exports;
	return throw_failure(env, -ENOMEM);
}
