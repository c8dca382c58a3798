/* SPDX-License-Identifier: MIT */
/* The options for a secret's strength: log2 of the number of equally likely results. */
#ifndef CLI_STRENGTH_H
#define CLI_STRENGTH_H

#include <math.h>

#include "cli/generator.h"
#include "cli/message.h"

#define MAX_BITS 65536

static struct flag bits_flag = { "bits", 'b', "N", "Make it just long enough to hold N bits",
				 NULL };
static struct flag show_bits_flag = { "show-bits", 0, NULL, "State the strength on standard error",
				      NULL };

/* What --bits says, or @usual. @size_flag is the other way to say how long. */
static inline double requested_bits(double usual, const struct flag *size_flag)
{
	if (bits_flag.value && size_flag->value)
		fail_usage("give only one of --bits and --%s", size_flag->name);
	return bits_flag.value ? (double)size_argument("--bits", bits_flag.value, 1, MAX_BITS) :
				 usual;
}

/* Rounded down, so that it never claims more than there is. */
static inline void show_bits(double bits, size_t count, const char *unit, size_t choices)
{
	if (show_bits_flag.value)
		warning("%.1f bits: %zu %s from %zu%s", floor(10 * bits) / 10, count, unit, choices,
			generator_is_seeded() ? ", but no more than the seed holds" : "");
}

#endif
