/* SPDX-License-Identifier: MIT */
/*
 * Include this, after any feature-test macro, and link with -lfastrand: the file's getrandom,
 * getentropy, arc4random, arc4random_buf and arc4random_uniform then run on libfastrand, with
 * glibc's signatures, flags and errors. See libfastrand(3).
 */
#ifndef FASTRAND_DROPIN_H
#define FASTRAND_DROPIN_H

/* Every header that declares the five names, so that a later include meets no macro. */
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "fastrand.h"

/* Early in boot the library waits for the kernel's generator, which some flags forbid. */
static inline int fastrand_dropin_kernel_is_ready(void)
{
	static int ready;
	int saved_errno;
	char byte;

	if (__atomic_load_n(&ready, __ATOMIC_RELAXED))
		return 1;
	saved_errno = errno;
	if (getrandom(&byte, 1, GRND_NONBLOCK) == 1)
		__atomic_store_n(&ready, 1, __ATOMIC_RELAXED);
	errno = saved_errno;
	return __atomic_load_n(&ready, __ATOMIC_RELAXED);
}

static inline ssize_t fastrand_dropin_getrandom(void *out, size_t len, unsigned int flags)
{
	const unsigned int insecure = 4; /* GRND_INSECURE, which older headers lack */
	const size_t most = 0x7ffff000; /* that the kernel gives in one call */
	unsigned int source = flags & ~(unsigned int)GRND_NONBLOCK;

	/* The kernel gives every error, and serves any flag that is newer than this header. */
	if ((source && source != GRND_RANDOM && source != insecure) || !out ||
	    !fastrand_dropin_kernel_is_ready())
		return getrandom(out, len, flags);
	len = len < most ? len : most;
	fastrand_bytes(out, len);
	return (ssize_t)len;
}

static inline int fastrand_dropin_getentropy(void *out, size_t len)
{
	if (len > 256 || !out || !fastrand_dropin_kernel_is_ready())
		return getentropy(out, len);
	fastrand_bytes(out, len);
	return 0;
}

static inline uint32_t fastrand_dropin_arc4random_uniform(uint32_t bound)
{
	return (uint32_t)fastrand_below(bound);
}

#define getrandom fastrand_dropin_getrandom
#define getentropy fastrand_dropin_getentropy
#define arc4random fastrand_u32
#define arc4random_buf fastrand_bytes
#define arc4random_uniform fastrand_dropin_arc4random_uniform

#endif
