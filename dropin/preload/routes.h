/* SPDX-License-Identifier: MIT */
/* Which routes this process serves. Both are off until load.c has found no doubt. */
#ifndef PRELOAD_ROUTES_H
#define PRELOAD_ROUTES_H

#include <stdatomic.h>
#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

extern __attribute__((visibility("hidden"))) atomic_bool serves_libc, serves_openssl;

static inline void stop_serving(void)
{
	serves_libc = false;
	serves_openssl = false;
}

#endif
