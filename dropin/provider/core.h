/* SPDX-License-Identifier: MIT */
/* The provider's state, and what a provider that links libcrypto would call it for. */
#ifndef PROVIDER_CORE_H
#define PROVIDER_CORE_H

#include <openssl/core_dispatch.h>
#include <stdatomic.h>
#include <stdbool.h>

struct provider;
struct request;

/* What differs between the module and the preloaded library. Any may be NULL. */
struct hooks {
	/* Called for each provider that is active in the library context, or becomes so. */
	void (*note_provider)(const char *name);
	/* Replaces the RAND algorithm's draw. It may keep a generator in *@fallback. */
	int (*generate)(const struct provider *provider, const struct request *request,
			void **fallback);
	void (*free_fallback)(void *fallback);
	/* Serves random_provider's calls in FIPS mode. */
	int (*draw_from_host)(const struct provider *provider, const struct request *request,
			      bool is_private);
};

/* One for each OpenSSL library context that loads the provider. */
struct provider {
	const OSSL_CORE_HANDLE *handle;
	const OSSL_DISPATCH *core;
	const struct hooks *hooks;
	atomic_bool fips_is_loaded, fips_is_required;
};

/* The host's function, with its type. Every OpenSSL 3 has those that are used here. */
#define CORE(provider, name, ID) OSSL_FUNC_##name(find_core_function(provider, OSSL_FUNC_##ID))
#define DISPATCH(ID, function)                             \
	{                                                  \
		OSSL_FUNC_##ID, (void (*)(void))(function) \
	}

const OSSL_DISPATCH *find_core_function(const struct provider *provider, int id);
/* Puts the reason on OpenSSL's error queue, and returns 0, which is OpenSSL's failure. */
int raise_error(const struct provider *provider, const char *reason);
/* Turns 0 into OpenSSL's success, and raises any negative errno. */
int outcome(const struct provider *provider, int error);
/* Each returns false if the parameter has another type. */
bool set_number(OSSL_PARAM *param, uint64_t number);
bool set_text(OSSL_PARAM *param, const char *text);

static inline OSSL_LIB_CTX *library_context(const struct provider *provider)
{
	return (OSSL_LIB_CTX *)CORE(provider, core_get_libctx, CORE_GET_LIBCTX)(provider->handle);
}

#endif
