/* SPDX-License-Identifier: MIT */
/*
 * An OpenSSL 3 provider that serves random bytes from each thread's generator. It does not link
 * libcrypto, since a program such as Node carries its own: it calls only what the host hands it.
 */
#ifndef PROVIDER_H
#define PROVIDER_H

#include "dropin/provider/core.h"

/* As OSSL_provider_init(). *@context becomes a struct provider. */
int provider_start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		   const OSSL_DISPATCH **offered, void **context, const struct hooks *hooks);

#endif
