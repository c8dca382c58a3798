// SPDX-License-Identifier: MIT
/*
 * OpenSSL seeds its primary DRBG, and then makes the two DRBGs of each thread that serve every
 * draw. At that first seed it has read its configuration and loaded its providers, so all that they
 * chose is settled. The provider is added then, and preferred for the threads' DRBGs.
 */
#include "dropin/preload/openssl.h"

#include <openssl/conf.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <string.h>

#include "dropin/preload/routes.h"
#include "dropin/provider/draw.h"
#include "dropin/provider/fips.h"
#include "dropin/provider/provider.h"
#include "dropin/tally.h"

/* As OpenSSL sets up a thread's DRBG. */
#define FALLBACK_CIPHER "AES-256-CTR"
#define FALLBACK_RESEED_REQUESTS (1U << 16)

/* clang-format off */
#define HOST_FUNCTIONS(each)                                                                  \
	each(BIO_free) each(BIO_new_mem_buf) each(CONF_modules_load) each(ERR_pop_to_mark)    \
	each(ERR_set_mark) each(EVP_RAND_CTX_free) each(EVP_RAND_CTX_get0_rand)               \
	each(EVP_RAND_CTX_new) each(EVP_RAND_fetch) each(EVP_RAND_free)                       \
	each(EVP_RAND_generate) each(EVP_RAND_get0_provider) each(EVP_RAND_instantiate)       \
	each(NCONF_free) each(NCONF_load_bio) each(NCONF_new) each(OSSL_PROVIDER_add_builtin) \
	each(OSSL_PROVIDER_try_load) each(OSSL_PROVIDER_unload) each(RAND_get0_primary)
/* clang-format on */
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define FIND(name) found &= (host.name = find_function(libcrypto, #name)) != NULL;

static struct {
	HOST_FUNCTIONS(DECLARE)
} host;

static OSSL_PROVIDER *added;
static atomic_bool saw_default, saw_unknown;
/* RAND_add() reseeds the primary DRBG alone, whose output must then reach the threads. */
static atomic_uint reseeds, reseeds_taken_in;

/* NULL if it is this provider's too, as where another library context took the first seed. */
static EVP_RAND_CTX *find_primary(const struct provider *provider)
{
	EVP_RAND_CTX *primary = host.RAND_get0_primary(library_context(provider));

	if (primary && host.EVP_RAND_get0_provider(host.EVP_RAND_CTX_get0_rand(primary)) == added)
		return NULL;
	return primary;
}

__attribute__((noinline)) static bool take_in_reseed(const struct provider *provider)
{
	EVP_RAND_CTX *primary = find_primary(provider);
	unsigned int count = reseeds;
	unsigned char input[32];
	bool taken =
		!primary || (host.EVP_RAND_generate(primary, input, sizeof(input), 0, 0, NULL, 0) &&
			     !reseed_every_thread(input, sizeof(input)));

	explicit_bzero(input, sizeof(input));
	if (taken)
		reseeds_taken_in = count;
	return taken;
}

/* The DRBG that the thread would have had without the provider. */
static EVP_RAND_CTX *new_fallback(const struct provider *provider)
{
	unsigned int requests = FALLBACK_RESEED_REQUESTS;
	const OSSL_PARAM params[] = {
		OSSL_PARAM_utf8_string(OSSL_DRBG_PARAM_CIPHER, FALLBACK_CIPHER,
				       sizeof(FALLBACK_CIPHER) - 1),
		OSSL_PARAM_uint(OSSL_DRBG_PARAM_RESEED_REQUESTS, &requests),
		OSSL_PARAM_END,
	};
	EVP_RAND *algorithm =
		host.EVP_RAND_fetch(library_context(provider), "CTR-DRBG", "provider!=fastrand");
	EVP_RAND_CTX *drbg =
		algorithm ? host.EVP_RAND_CTX_new(algorithm, find_primary(provider)) : NULL;

	host.EVP_RAND_free(algorithm);
	if (drbg && host.EVP_RAND_instantiate(drbg, 0, 0, NULL, 0, params))
		return drbg;
	host.EVP_RAND_CTX_free(drbg);
	return NULL;
}

/* Whatever fastrand cannot or may not serve, OpenSSL serves. */
static int generate(const struct provider *provider, const struct request *request, void **fallback)
{
	if (in_fips_mode(provider) && serves_openssl) {
		stop_serving();
		tally_reason(REASON_FIPS);
	}
	if (serves_openssl && (reseeds == reseeds_taken_in || take_in_reseed(provider)) &&
	    !draw_bytes(request))
		return 1;
	if (!*fallback)
		*fallback = new_fallback(provider);
	return *fallback &&
	       host.EVP_RAND_generate(*fallback, request->out, request->len, request->strength,
				      request->prediction_resistance, request->additional,
				      request->additional_len);
}

static void free_fallback(void *fallback)
{
	host.EVP_RAND_CTX_free(fallback);
}

static void note_provider(const char *name)
{
	if (!strcmp(name, "fips")) {
		stop_serving();
		tally_reason(REASON_FIPS);
	}
	if (!strcmp(name, "default"))
		saw_default = true;
	else if (strcmp(name, "base") != 0 && strcmp(name, "legacy") != 0 &&
		 strcmp(name, "fastrand") != 0)
		saw_unknown = true;
}

static int start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		 const OSSL_DISPATCH **offered, void **context)
{
	static const struct hooks hooks = { note_provider, generate, free_fallback, NULL };

	return provider_start(handle, core, offered, context, &hooks);
}

/* RAND_set_DRBG_type() would also replace a generator that the program has named. */
static void prefer_provider(void)
{
	static const char text[] = "openssl_conf = init\n"
				   "[init]\nrandom = preference\n"
				   "[preference]\nproperties = ?provider=fastrand\n";
	BIO *input = host.BIO_new_mem_buf(text, -1);
	CONF *config = host.NCONF_new(NULL);
	long line;

	if (input && config && host.NCONF_load_bio(config, input, &line) > 0)
		host.CONF_modules_load(config, NULL, 0);
	host.NCONF_free(config);
	host.BIO_free(input);
}

void openssl_prepare(void)
{
	draw_watch_forks();
}

void openssl_add_provider(const struct object *libcrypto)
{
	bool found = true;

	HOST_FUNCTIONS(FIND)
	if (!found) {
		tally_reason(REASON_OLD_OPENSSL);
		return;
	}
	host.ERR_set_mark();
	/*
	 * Loading it is also the way to learn of the other providers: asking for a list would
	 * activate the default one. The last argument leaves that to happen as it would have.
	 */
	if (host.OSSL_PROVIDER_add_builtin(NULL, "fastrand", start))
		added = host.OSSL_PROVIDER_try_load(NULL, "fastrand", 1);
	if (added && saw_default && !saw_unknown) {
		prefer_provider();
	} else if (added) {
		host.OSSL_PROVIDER_unload(added);
		tally_reason(REASON_PROVIDERS);
	}
	host.ERR_pop_to_mark();
}

void openssl_note_reseed(void)
{
	reseeds++;
}
