/* SPDX-License-Identifier: MIT */
/* Sets of characters, as --chars writes them, and the alphabets that are made of them. */
#ifndef CLI_CHARS_H
#define CLI_CHARS_H

#include <stdbool.h>

#include "cli/command.h"
#include "fastrand.h"

extern struct flag chars_flag, length_flag;

#define MAX_LENGTH ((size_t)1 << 20)

/* Each character of @set once, in the order written, as UTF-8. Exits on a bad set. */
char *chars_expand(const char *set);
/* Whether a literal alphabet holds something like a-z or [:digit:], and not what that stands for. */
bool chars_look_like_a_set(const char *alphabet);
/* It lasts until exit. Exits if the library refuses @characters. */
const struct fastrand_alphabet *chars_to_alphabet(const char *characters);

/* What --length says, or @usual. */
size_t requested_length(size_t usual, size_t min);
/* Writes @length characters, and returns their size in bytes. */
size_t draw_characters(struct fastrand_rng *rng, char *out, size_t size,
		       const struct fastrand_alphabet *alphabet, size_t length);

#endif
