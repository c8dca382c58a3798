// SPDX-License-Identifier: MIT
/* fastrand is not validated, so it must serve no program that wants validated cryptography. */
#include "dropin/provider/fips.h"

#include <string.h>

static int note_provider(const OSSL_CORE_HANDLE *other, void *context)
{
	struct provider *provider = context;
	const char *name = CORE(provider, provider_name, PROVIDER_NAME)(other);

	if (!strcmp(name, "fips"))
		provider->fips_is_loaded = true;
	if (provider->hooks->note_provider)
		provider->hooks->note_provider(name);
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
	return CORE(provider, provider_register_child_cb, PROVIDER_REGISTER_CHILD_CB)(
		provider->handle, note_provider, ignore_removal, note_properties, provider);
}

void fips_stop_watching(struct provider *provider)
{
	CORE(provider, provider_deregister_child_cb, PROVIDER_DEREGISTER_CHILD_CB)
	(provider->handle);
}
