// SPDX-License-Identifier: MIT
/*
 * The RAND algorithm. OpenSSL makes a primary context and two for each thread. None holds a key,
 * and none uses its parent: all draw from the calling thread's generator.
 */
#include "dropin/provider/rand.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "dropin/provider/draw.h"

/* The library splits a long call into requests itself. */
#define MAX_REQUEST (1 << 30)

struct context {
	const struct provider *provider;
	atomic_int state;
	/* One of OpenSSL's own generators, if the hooks have needed one. */
	void *fallback;
	bool is_shared;
};

static void *new_context(void *provider, void *parent, const OSSL_DISPATCH *parent_functions)
{
	struct context *context = malloc(sizeof(*context));

	(void)parent;
	(void)parent_functions;
	if (context)
		*context = (struct context){ .provider = provider,
					     .state = EVP_RAND_STATE_UNINITIALISED };
	return context;
}

static void free_context(struct context *context)
{
	if (context && context->fallback)
		context->provider->hooks->free_fallback(context->fallback);
	free(context);
}

static int instantiate(struct context *context, unsigned int strength, int prediction_resistance,
		       const unsigned char *personalization, size_t len, const OSSL_PARAM params[])
{
	int error = check_strength(strength);

	(void)params;
	if (!error && ((personalization && len) || prediction_resistance))
		error = reseed_every_thread(personalization, len);
	if (!error)
		context->state = EVP_RAND_STATE_READY;
	return outcome(context->provider, error);
}

static int uninstantiate(struct context *context)
{
	context->state = EVP_RAND_STATE_UNINITIALISED;
	return 1;
}

/* Threads may use a shared context at once, so its fallback lasts for one call. */
static int generate_shared(const struct provider *provider, const struct request *request)
{
	void *fallback = NULL;
	int result = provider->hooks->generate(provider, request, &fallback);

	provider->hooks->free_fallback(fallback);
	return result;
}

/* OpenSSL's own DRBGs instantiate themselves when they are first used, and callers rely on it. */
static int generate(struct context *context, unsigned char *out, size_t len, unsigned int strength,
		    int prediction_resistance, const unsigned char *additional,
		    size_t additional_len)
{
	const struct request request = {
		out, len, strength, prediction_resistance, additional, additional_len,
	};
	const struct provider *provider = context->provider;

	if (context->state != EVP_RAND_STATE_READY)
		context->state = EVP_RAND_STATE_READY;
	if (!provider->hooks->generate)
		return outcome(provider, draw_bytes(&request));
	if (context->is_shared)
		return generate_shared(provider, &request);
	return provider->hooks->generate(provider, &request, &context->fallback);
}

/* Every reseed takes fresh entropy from the kernel, so it always gives prediction resistance. */
static int reseed(struct context *context, int prediction_resistance, const unsigned char *entropy,
		  size_t entropy_len, const unsigned char *additional, size_t additional_len)
{
	int error = entropy ? reseed_every_thread(entropy, entropy_len) : 0;

	(void)prediction_resistance;
	if (!error)
		error = reseed_every_thread(additional, additional_len);
	return outcome(context->provider, error);
}

/* For a DRBG of another provider that has this one as its parent. */
static size_t get_seed(struct context *context, unsigned char **seed, int entropy_bits,
		       size_t min_len, size_t max_len, int prediction_resistance,
		       const unsigned char *additional, size_t additional_len)
{
	size_t len = entropy_bits > 0 ? ((size_t)entropy_bits + 7) / 8 : 0;

	len = len < min_len ? min_len : len;
	len = len > max_len ? max_len : len;
	*seed = malloc(len ? len : 1);
	if (*seed &&
	    generate(context, *seed, len, 0, prediction_resistance, additional, additional_len))
		return len;
	free(*seed);
	*seed = NULL;
	return 0;
}

static void clear_seed(struct context *context, unsigned char *seed, size_t len)
{
	(void)context;
	if (seed)
		explicit_bzero(seed, len);
	free(seed);
}

/* Threads may share a context without a lock. */
static int enable_locking(struct context *context)
{
	context->is_shared = true;
	return 1;
}

/* There is never a key in it to wipe. */
static int verify_zeroization(struct context *context)
{
	(void)context;
	return 1;
}

static const OSSL_PARAM *list_params(struct context *context, void *provider)
{
	static const OSSL_PARAM params[] = {
		OSSL_PARAM_size_t(OSSL_RAND_PARAM_MAX_REQUEST, NULL),
		OSSL_PARAM_int(OSSL_RAND_PARAM_STATE, NULL),
		OSSL_PARAM_uint(OSSL_RAND_PARAM_STRENGTH, NULL),
		OSSL_PARAM_uint(OSSL_DRBG_PARAM_RESEED_COUNTER, NULL),
		OSSL_PARAM_END,
	};

	(void)context;
	(void)provider;
	return params;
}

static bool get_param(const struct context *context, OSSL_PARAM *param)
{
	/* OpenSSL asks for this before every draw. */
	if (!strcmp(param->key, OSSL_RAND_PARAM_MAX_REQUEST))
		return set_number(param, MAX_REQUEST);
	if (!strcmp(param->key, OSSL_RAND_PARAM_STATE))
		return set_number(param, context->state);
	if (!strcmp(param->key, OSSL_RAND_PARAM_STRENGTH))
		return set_number(param, generator_strength());
	/* A child DRBG reseeds when this changes, and takes 0 to mean that it never will. */
	if (!strcmp(param->key, OSSL_DRBG_PARAM_RESEED_COUNTER))
		return set_number(param, reseed_count() % INT32_MAX + 1);
	return true;
}

static int get_params(struct context *context, OSSL_PARAM params[])
{
	for (OSSL_PARAM *param = params; param && param->key; param++) {
		if (!get_param(context, param))
			return 0;
	}
	return 1;
}

const OSSL_DISPATCH rand_functions[] = {
	DISPATCH(RAND_NEWCTX, new_context),
	DISPATCH(RAND_FREECTX, free_context),
	DISPATCH(RAND_INSTANTIATE, instantiate),
	DISPATCH(RAND_UNINSTANTIATE, uninstantiate),
	DISPATCH(RAND_GENERATE, generate),
	DISPATCH(RAND_RESEED, reseed),
	DISPATCH(RAND_GET_SEED, get_seed),
	DISPATCH(RAND_CLEAR_SEED, clear_seed),
	DISPATCH(RAND_ENABLE_LOCKING, enable_locking),
	DISPATCH(RAND_VERIFY_ZEROIZATION, verify_zeroization),
	DISPATCH(RAND_GETTABLE_CTX_PARAMS, list_params),
	DISPATCH(RAND_GET_CTX_PARAMS, get_params),
	{ 0, NULL },
};
