/* SPDX-License-Identifier: MIT */
/*
 * Turning random words into values, for single calls and arrays alike.
 *
 * Lemire's method for an unbiased integer below a bound: the result is the high half of
 * word * bound, and 2^64 mod bound words are rejected so that each result has as many.
 */
#ifndef FR_PICK_H
#define FR_PICK_H

#include "lib/compiler.h"

/* Returns the high half of the product. */
FR_INLINE u64 fr_multiply(u64 a, u64 b, u64 *low)
{
#ifdef __SIZEOF_INT128__
	unsigned __int128 product = (unsigned __int128)a * b;

	*low = (u64)product;
	return (u64)(product >> 64);
#else
	u64 middle = (a >> 32) * (u32)b + ((u64)(u32)a * (u32)b >> 32);
	u64 other = (u32)a * (b >> 32) + (u32)middle;

	*low = a * b;
	return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}

FR_INLINE u64 fr_high_product(u64 a, u64 b)
{
	u64 low;

	return fr_multiply(a, b, &low);
}

/* A word is rejected if the low half of its product is below this. @bound is not 0. */
FR_INLINE u64 fr_rejected_words(u64 bound)
{
	return -bound % bound;
}

/* Fewer words are rejected than the bound, so the division is rare. */
FR_INLINE bool fr_is_rejected(u64 word, u64 bound)
{
	u64 low = word * bound;

	return fr_unlikely(low < bound) && low < fr_rejected_words(bound);
}

/* Overwrites the version and variant bits of 16 random bytes. */
FR_INLINE void fr_mark_uuid4(u8 uuid[16])
{
	uuid[6] = 0x40 | (uuid[6] & 0x0f);
	uuid[8] = 0x80 | (uuid[8] & 0x3f);
}

#endif
