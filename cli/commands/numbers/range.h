/* SPDX-License-Identifier: MIT */
/* Printing integers from a range, for int, float --decimals and shuffle -i. */
#ifndef CLI_RANGE_H
#define CLI_RANGE_H

#include "cli/parse.h"

/* Both ends are included. */
struct range {
	struct integer low, high;
	unsigned int decimals; /* printed behind a point */
};

static inline bool integer_is_below(struct integer a, struct integer b)
{
	return a.negative == b.negative ? a.bits < b.bits : a.negative;
}

/* Takes two operands, as multiples of 10^-@decimals. Exits if they make no range. */
struct range range_from(const char *low, const char *high, unsigned int decimals);
/* Each opens the generator and the output. There must be @count distinct integers. */
void range_print(const struct range *range, uint64_t count);
void range_print_distinct(const struct range *range, uint64_t count);

#endif
