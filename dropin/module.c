// SPDX-License-Identifier: MIT
/* fastrand.so: the provider as a module, which an OpenSSL configuration loads. */
#include <dlfcn.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "dropin/proc.h"
#include "dropin/provider/draw.h"
#include "dropin/provider/provider.h"
#include "dropin/tally.h"
#include "fastrand.h"

__attribute__((constructor)) static void load(void)
{
	fastrand_enter_sandbox();
	tally_attach();
	draw_watch_forks();
}

/* A function of the very libcrypto that loaded the provider, which may be part of the program. */
static void *find_in_host(const struct provider *provider, const char *name)
{
	void *library = NULL, *address;
	Dl_info host;

	if (dladdr(provider->core, &host))
		library = dlopen(host.dli_fname, RTLD_NOW | RTLD_NOLOAD);
	if (!library)
		return dlsym(RTLD_DEFAULT, name);
	address = dlsym(library, name);
	dlclose(library);
	return address;
}

/* Draws from the DRBG that OpenSSL would use without random_provider. */
static int draw_from_host(const struct provider *provider, const struct request *request,
			  bool is_private)
{
	__typeof__(&RAND_get0_public) get_drbg =
		find_in_host(provider, is_private ? "RAND_get0_private" : "RAND_get0_public");
	__typeof__(&EVP_RAND_generate) generate = find_in_host(provider, "EVP_RAND_generate");
	EVP_RAND_CTX *drbg;

	if (!get_drbg || !generate)
		return raise_error(provider, "FIPS mode is on, so random_provider must be removed");
	drbg = get_drbg(library_context(provider));
	return drbg && generate(drbg, request->out, request->len, request->strength, 0, NULL, 0);
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
							      const OSSL_DISPATCH *core,
							      const OSSL_DISPATCH **offered,
							      void **context)
{
	static const struct hooks hooks = { .draw_from_host = draw_from_host };
	struct provider *provider;

	if (!provider_start(handle, core, offered, context, &hooks))
		return 0;
	provider = *context;
	if (kernel_is_in_fips_mode())
		provider->fips_is_loaded = true;
	return 1;
}
