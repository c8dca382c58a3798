/* SPDX-License-Identifier: MIT */
/* Parsers for what users type. They are pure, and ignore the locale. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From -2^63 to 2^64 - 1. When negative, @bits is the two's complement. */
struct integer {
	uint64_t bits;
	bool negative;
};

/* Each returns NULL, or else what is wrong, as a phrase that can follow the text in a sentence. */

/* Anything that comes to a whole number: 4K and 4KiB are 4,096; 4KB, 4e3 and 0.004MB are 4,000. */
const char *parse_size(const char *text, uint64_t *size);
/* The same with an optional sign. */
const char *parse_integer(const char *text, struct integer *integer);
/* Such a number times 10^@decimals. The problem is parse_not_whole itself if it has more. */
const char *parse_fixed_point(const char *text, unsigned int decimals, struct integer *integer);
extern const char parse_not_whole[];
/* A finite decimal number, with an optional sign and exponent. False for anything else. */
bool parse_real(const char *text, double *value);
/* Pairs of digits after an optional "0x". @out has room for strlen(@text) / 2 bytes. */
const char *parse_hex(const char *text, uint8_t *out, size_t *len);

#endif
