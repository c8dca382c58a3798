/* SPDX-License-Identifier: MIT */
/* The words that a passphrase is drawn from. */
#ifndef CLI_WORD_LIST_H
#define CLI_WORD_LIST_H

#include <stddef.h>

/* In the order of their bytes, each once. There are at least two. */
struct word_list {
	const char **words;
	size_t count, longest;
};

/* NULL takes a list that the system has. Exits if there is none, or if it cannot be read. */
struct word_list word_list_load(const char *path);

#endif
