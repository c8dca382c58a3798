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

#ifdef __cplusplus
extern "C" {
#endif

FASTRAND_API ssize_t fastrand_dropin_getrandom(void *out, size_t len, unsigned int flags);
FASTRAND_API int fastrand_dropin_getentropy(void *out, size_t len);
FASTRAND_API uint32_t fastrand_dropin_arc4random_uniform(uint32_t bound) FASTRAND_NOTHROW;

#ifdef __cplusplus
}
#endif

#define getrandom fastrand_dropin_getrandom
#define getentropy fastrand_dropin_getentropy
#define arc4random fastrand_u32
#define arc4random_buf fastrand_bytes
#define arc4random_uniform fastrand_dropin_arc4random_uniform

#endif
