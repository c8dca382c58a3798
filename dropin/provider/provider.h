/* SPDX-License-Identifier: MIT */
/*
 * An OpenSSL 3 provider that serves random bytes from each thread's generator. It does not link
 * libcrypto, since a program such as Node carries its own: it calls only what the host hands it.
 */
#ifndef PROVIDER_H
#define PROVIDER_H

#include <openssl/core_dispatch.h>
#include <stdatomic.h>
#include <stdbool.h>

/* One for each OpenSSL library context that loads the provider. */
struct provider {
	const OSSL_CORE_HANDLE *handle;
	const OSSL_DISPATCH *core;
	atomic_bool fips_is_loaded, fips_is_required;
};

/* The host's function, with its type. Every OpenSSL 3 has those that are used here. */
#define CORE(provider, name, ID) OSSL_FUNC_##name(find_core_function(provider, OSSL_FUNC_##ID))
#define DISPATCH(ID, function)                             \
	{                                                  \
		OSSL_FUNC_##ID, (void (*)(void))(function) \
	}

/* core.c */
const OSSL_DISPATCH *find_core_function(const struct provider *provider, int id);
/* Puts the reason on OpenSSL's error queue, and returns 0, which is OpenSSL's failure. */
int raise_error(const struct provider *provider, const char *reason);
/* Each returns false if the parameter has another type. */
bool set_number(OSSL_PARAM *param, uint64_t number);
bool set_text(OSSL_PARAM *param, const char *text);

/* draw.c. Those that take a provider return 1, or raise an error and return 0. */
unsigned int generator_strength(void);
int check_strength(const struct provider *provider, unsigned int strength);
int draw_bytes(const struct provider *provider, void *out, size_t len, bool prediction_resistance,
	       const void *additional, size_t additional_len);
/* Reseeds from the kernel and @input: this thread's generator now, and every other before it draws. */
int reseed_every_thread(const struct provider *provider, const void *input, size_t len);
unsigned int reseed_count(void);

/* fips.c */
bool fips_start_watching(struct provider *provider);
void fips_stop_watching(struct provider *provider);
/* Draws from the DRBG that OpenSSL would use without random_provider. */
int fips_draw_bytes(const struct provider *provider, bool is_private, void *out, size_t len,
		    unsigned int strength);

static inline bool in_fips_mode(const struct provider *provider)
{
	return provider->fips_is_loaded || provider->fips_is_required;
}

/* rand.c */
extern const OSSL_DISPATCH rand_functions[];

#endif
