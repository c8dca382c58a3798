// SPDX-License-Identifier: MIT
/* libc's five calls for random bytes. Each is served by the library, or passed on as it came. */
#include <pthread.h>

#include "dropin/preload/next.h"
#include "dropin/preload/routes.h"
#include "dropin/preload/seeds.h"
#include "dropin/preload/stack.h"
#include "dropin/tally.h"
#include "fastrand_dropin.h"

#undef getrandom
#undef getentropy
#undef arc4random
#undef arc4random_buf
#undef arc4random_uniform

/* glibc has these only from 2.36. NOLINTBEGIN(readability-redundant-declaration) */
EXPORTED uint32_t arc4random(void);
EXPORTED void arc4random_buf(void *out, size_t len);
EXPORTED uint32_t arc4random_uniform(uint32_t bound);
/* NOLINTEND(readability-redundant-declaration) */

static inline __attribute__((always_inline)) bool may_serve(size_t len)
{
	if (!serves_libc)
		return false;
	if (stack_has_room())
		return true;
	tally_add(ROUTE_KERNEL, len);
	return false;
}

EXPORTED ssize_t getrandom(void *out, size_t len, unsigned int flags)
{
	ssize_t got;

	/* Some vendors' FIPS modules take their seeds with GRND_RANDOM. */
	if (flags & GRND_RANDOM || !may_serve(len))
		return next.getrandom(out, len, flags);
	pthread_testcancel(); /* of the five, only this is a cancellation point */
	got = fastrand_dropin_getrandom(out, len, flags);
	if (got >= 0)
		tally_add(ROUTE_GETRANDOM, got);
	return got;
}

EXPORTED int getentropy(void *out, size_t len)
{
	if (!may_serve_seed(__builtin_return_address(0)) || !serves_libc ||
	    fastrand_dropin_getentropy(out, len))
		return next.getentropy(out, len);
	tally_add(ROUTE_GETENTROPY, len);
	return 0;
}

/* Where the library fails for want of getrandom, libc may yet read /dev/urandom. */
static inline bool serve_arc4random(void *out, size_t len)
{
	if (fastrand_fill(out, len))
		return false;
	tally_add(ROUTE_ARC4RANDOM, len);
	return true;
}

static uint32_t draw_word(void)
{
	uint32_t word;

	return serve_arc4random(&word, sizeof(word)) ? word : next.arc4random();
}

void arc4random_buf(void *out, size_t len)
{
	if (!may_serve(len) || !serve_arc4random(out, len))
		next.arc4random_buf(out, len);
}

uint32_t arc4random(void)
{
	return may_serve(sizeof(uint32_t)) ? draw_word() : next.arc4random();
}

uint32_t arc4random_uniform(uint32_t bound)
{
	if (!may_serve(sizeof(uint32_t)))
		return next.arc4random_uniform(bound);
	return draw_below(bound, draw_word);
}
