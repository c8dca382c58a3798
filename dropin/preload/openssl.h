/* SPDX-License-Identifier: MIT */
/* Adding the provider to an OpenSSL that is running, with no change to its configuration. */
#ifndef PRELOAD_OPENSSL_H
#define PRELOAD_OPENSSL_H

#include "dropin/preload/objects.h"

#ifdef WITHOUT_OPENSSL
#define openssl_prepare() ((void)0)
#define openssl_add_provider(libcrypto) ((void)(libcrypto))
#define openssl_note_reseed() ((void)0)
#else
/* Call it at load. */
void openssl_prepare(void);
/* Call this once, while @libcrypto takes its first seed, and the next for each later seed. */
void openssl_add_provider(const struct object *libcrypto);
void openssl_note_reseed(void);
#endif

#endif
