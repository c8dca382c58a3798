/* SPDX-License-Identifier: MIT */
/*
 * A random number divided by a weight, or the reverse, can leave a double's range, and all that do
 * would tie. A rank has a double's 52 bits of fraction below 12 of exponent, which hold any such
 * quotient. Ranks compare as integers, in the order of the doubles wherever those suffice.
 */
#ifndef CLI_RANK_H
#define CLI_RANK_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define RANK_FRACTION_BITS 52
/* Added to a double's own bias, it puts that range in the middle. */
#define RANK_EXTRA_BIAS 1024

/* Of @value, which is a normal double, times 2^@shift. */
static inline uint64_t rank_of(double value, int shift)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits + ((uint64_t)(RANK_EXTRA_BIAS + shift) << RANK_FRACTION_BITS);
}

/* Of @dividend, which is 0 or more, over @divisor, which is above 0. */
static inline uint64_t rank_of_quotient(double dividend, double divisor)
{
	volatile double quotient = dividend / divisor; /* rounded, on every CPU */
	int above, below;

	if (isnormal(quotient))
		return rank_of(quotient, 0);
	if (dividend == 0)
		return 0;
	quotient = frexp(dividend, &above) / frexp(divisor, &below);
	return rank_of(quotient, above - below);
}

#endif
