/* SPDX-License-Identifier: MIT */
/* OpenSSL takes its seeds from getentropy(). They always come from the kernel. */
#ifndef PRELOAD_SEEDS_H
#define PRELOAD_SEEDS_H

#include <stdbool.h>

/* Call it at load. */
void seeds_watch_forks(void);
/* Looks at a call of getentropy() that returns to @caller. False if libc must answer it. */
bool may_serve_seed(const void *caller);

#endif
