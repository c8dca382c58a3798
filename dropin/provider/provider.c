// SPDX-License-Identifier: MIT
#include "dropin/provider/provider.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>
#include <string.h>

#include "dropin/provider/draw.h"
#include "dropin/provider/fips.h"
#include "dropin/provider/rand.h"

/* From OpenSSL 3.5. Older versions ignore the function, so one module serves them all. */
#ifndef OSSL_FUNC_PROVIDER_RANDOM_BYTES
#define OSSL_FUNC_PROVIDER_RANDOM_BYTES 1032
#define OSSL_PROV_RANDOM_PRIVATE 1
#endif

static const OSSL_ALGORITHM *list_algorithms(struct provider *provider, int operation,
					     int *no_cache)
{
	/*
	 * A configuration that named FASTRAND would fail once the module was gone. One that names
	 * CTR-DRBG, and only prefers this provider, then gets OpenSSL's own.
	 */
	static const OSSL_ALGORITHM generators[] = {
		{ "FASTRAND", "provider=fastrand", rand_functions, "fastrand" },
		{ "CTR-DRBG", "provider=fastrand", rand_functions,
		  "fastrand, where it is preferred" },
		{ NULL, NULL, NULL, NULL },
	};

	*no_cache = 0;
	return operation == OSSL_OP_RAND && !in_fips_mode(provider) ? generators : NULL;
}

static int random_bytes(struct provider *provider, int which, void *out, size_t len,
			unsigned int strength)
{
	const struct request request = { .out = out, .len = len, .strength = strength };

	if (in_fips_mode(provider))
		return provider->hooks->draw_from_host &&
		       provider->hooks->draw_from_host(provider, &request,
						       which == OSSL_PROV_RANDOM_PRIVATE);
	return outcome(provider, draw_bytes(&request));
}

static const OSSL_PARAM *list_params(struct provider *provider)
{
	static const OSSL_PARAM params[] = {
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
		OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
		OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
		OSSL_PARAM_END,
	};

	(void)provider;
	return params;
}

static int get_params(struct provider *provider, OSSL_PARAM params[])
{
	bool good = true;

	for (OSSL_PARAM *param = params; param && param->key; param++) {
		if (!strcmp(param->key, OSSL_PROV_PARAM_NAME))
			good &= set_text(param, "fastrand");
		else if (!strcmp(param->key, OSSL_PROV_PARAM_VERSION))
			good &= set_text(param, FASTRAND_VERSION);
		else if (!strcmp(param->key, OSSL_PROV_PARAM_STATUS))
			good &= set_number(param, !in_fips_mode(provider));
	}
	return good;
}

static void tear_down(struct provider *provider)
{
	fips_stop_watching(provider);
	free(provider);
}

int provider_start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		   const OSSL_DISPATCH **offered, void **context, const struct hooks *hooks)
{
	static const OSSL_DISPATCH functions[] = {
		DISPATCH(PROVIDER_QUERY_OPERATION, list_algorithms),
		DISPATCH(PROVIDER_RANDOM_BYTES, random_bytes),
		DISPATCH(PROVIDER_GETTABLE_PARAMS, list_params),
		DISPATCH(PROVIDER_GET_PARAMS, get_params),
		DISPATCH(PROVIDER_TEARDOWN, tear_down),
		{ 0, NULL },
	};
	struct provider *provider = malloc(sizeof(*provider));

	if (!provider)
		return 0;
	*provider = (struct provider){ .handle = handle, .core = core, .hooks = hooks };
	if (!fips_start_watching(provider)) {
		free(provider);
		return 0;
	}
	*offered = functions;
	*context = provider;
	return 1;
}
