/* SPDX-License-Identifier: MIT */
/* Finds the name that a mistyped word was meant to be. */
#ifndef CLI_SPELLING_H
#define CLI_SPELLING_H

#include <stddef.h>

/* Set @word and @len, and zero the rest. */
struct spelling {
	const char *word;
	size_t len;
	const char *nearest; /* NULL while no name is close */
	size_t distance;
};

/* Of names that are equally near, the first stays. */
void spelling_consider(struct spelling *spelling, const char *name);

#endif
