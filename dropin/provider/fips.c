// SPDX-License-Identifier: MIT
/* fastrand is not validated, so it must serve no program that wants validated cryptography. */
#include <dlfcn.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <string.h>
#include <unistd.h>

#include "dropin/provider/provider.h"

static bool kernel_is_in_fips_mode(void)
{
	int fd = open("/proc/sys/crypto/fips_enabled", O_RDONLY | O_CLOEXEC);
	char digit;
	bool enabled = fd >= 0 && read(fd, &digit, 1) == 1 && digit == '1';

	if (fd >= 0)
		close(fd);
	return enabled;
}

static int note_provider(const OSSL_CORE_HANDLE *other, void *context)
{
	struct provider *provider = context;

	if (!strcmp(CORE(provider, provider_name, PROVIDER_NAME)(other), "fips"))
		provider->fips_is_loaded = true;
	return 1;
}

static int ignore_removal(const OSSL_CORE_HANDLE *other, void *context)
{
	(void)other;
	(void)context;
	return 1;
}

static int note_properties(const char *properties, void *context)
{
	struct provider *provider = context;

	provider->fips_is_required = properties && strstr(properties, "fips=yes");
	return 1;
}

/* OpenSSL tells of the providers and default properties that it has now, and of each change. */
bool fips_start_watching(struct provider *provider)
{
	provider->fips_is_loaded = kernel_is_in_fips_mode();
	return CORE(provider, provider_register_child_cb, PROVIDER_REGISTER_CHILD_CB)(
		provider->handle, note_provider, ignore_removal, note_properties, provider);
}

void fips_stop_watching(struct provider *provider)
{
	CORE(provider, provider_deregister_child_cb, PROVIDER_DEREGISTER_CHILD_CB)
	(provider->handle);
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

int fips_draw_bytes(const struct provider *provider, bool is_private, void *out, size_t len,
		    unsigned int strength)
{
	__typeof__(&RAND_get0_public) get_drbg =
		find_in_host(provider, is_private ? "RAND_get0_private" : "RAND_get0_public");
	__typeof__(&EVP_RAND_generate) generate = find_in_host(provider, "EVP_RAND_generate");
	void *library_context = CORE(provider, core_get_libctx, CORE_GET_LIBCTX)(provider->handle);
	EVP_RAND_CTX *drbg;

	if (!get_drbg || !generate)
		return raise_error(provider, "FIPS mode is on, so random_provider must be removed");
	drbg = get_drbg(library_context);
	return drbg && generate(drbg, out, len, strength, 0, NULL, 0);
}
