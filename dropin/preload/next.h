/* SPDX-License-Identifier: MIT */
/* The functions that the program would have called without this library. */
#ifndef PRELOAD_NEXT_H
#define PRELOAD_NEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Until they have been looked up, and where libc lacks one, these make the system call. */
extern __attribute__((visibility("hidden"))) struct random_calls {
	ssize_t (*getrandom)(void *out, size_t len, unsigned int flags);
	int (*getentropy)(void *out, size_t len);
	void (*arc4random_buf)(void *out, size_t len);
	uint32_t (*arc4random)(void);
	uint32_t (*arc4random_uniform)(uint32_t bound);
} next;

#define MOST_ENTROPY 256

/* Returns false if one is neither libc's nor libbsd's: a sanitizer's, say, or a test's mock. */
bool find_next_calls(void);

/* arc4random_uniform(), from the words that @draw gives. */
static inline uint32_t draw_below(uint32_t bound, uint32_t (*draw)(void))
{
	uint64_t product;

	if (bound < 2)
		return 0;
	/* Lemire's method: without the 2^32 mod bound lowest, every result is equally common. */
	do
		product = (uint64_t)draw() * bound;
	while ((uint32_t)product < bound && (uint32_t)product < -bound % bound);
	return product >> 32;
}

#endif
