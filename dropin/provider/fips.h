/* SPDX-License-Identifier: MIT */
#ifndef PROVIDER_FIPS_H
#define PROVIDER_FIPS_H

#include "dropin/provider/core.h"

bool fips_start_watching(struct provider *provider);
void fips_stop_watching(struct provider *provider);

static inline bool in_fips_mode(const struct provider *provider)
{
	return provider->fips_is_loaded || provider->fips_is_required;
}

#endif
