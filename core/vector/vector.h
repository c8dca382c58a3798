/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The vector type, at the width that the including file chose with VECTOR_BYTES; REG is its
 * constraint in assembly. A vector is a row of 128-bit quads, each of four words. Arithmetic is
 * the compiler's. The rest is inline assembly in each CPU family's ops.h, since the kernel has no
 * intrinsics headers.
 */
#ifndef FR_VECTOR_H
#define FR_VECTOR_H

#include "../compiler.h"

/* At -O1, -Og and -Os, gcc spills far below the declared stack depths. */
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__KERNEL__)
#ifdef FR_OLD_GCC
#pragma GCC optimize("O3") /* in place of FR_UNROLL */
#else
#pragma GCC optimize("O2")
#endif
#endif

#include "../scrub.h"

#define LANES (VECTOR_BYTES / 4)
#define QUADS (VECTOR_BYTES / 16)

/* On functions rather than in flags, so that every file is compiled alike. */
#ifdef VECTOR_TARGET
#define VECTOR_CODE __attribute__((__target__(VECTOR_TARGET)))
#else
#define VECTOR_CODE
#endif
#define VECTOR_INLINE FR_INLINE VECTOR_CODE

#ifdef __CHECKER__
/* sparse has no vector types. */
typedef u32 vec, unaligned_vec;
typedef int signed_vec;
#else
typedef u32 vec __attribute__((__vector_size__(VECTOR_BYTES)));
typedef int signed_vec __attribute__((__vector_size__(VECTOR_BYTES)));
typedef vec unaligned_vec __attribute__((__aligned__(1), __may_alias__));
#endif

VECTOR_INLINE vec load(const void *in)
{
	return *(const unaligned_vec *)in;
}

VECTOR_INLINE void store(void *out, vec value)
{
	*(unaligned_vec *)out = value;
}

VECTOR_INLINE vec splat(u32 word)
{
	vec zero = { 0 };

	return zero + word;
}

VECTOR_INLINE vec lane_numbers(void)
{
	static const u32 numbers[16] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

	return load(numbers);
}

/*
 * Stores vector number @index of a batch, of which @len bytes are wanted. A vector that straddles
 * the end goes to @tail, for store_tail().
 */
VECTOR_INLINE void store_within(u8 *out, size_t len, size_t index, vec value, u32 tail[LANES])
{
	/* Or clang moves the value's computation into the branches, and spills its operands. */
	__asm__ __volatile__("" : "+" REG(value));
	if (__builtin_expect((index + 1) * VECTOR_BYTES <= len, 1))
		store(out + index * VECTOR_BYTES, value);
	else if (index * VECTOR_BYTES < len)
		store(tail, value);
}

VECTOR_INLINE void store_tail(u8 *out, size_t len, const u32 tail[LANES])
{
	fr_store_words(out + len - len % VECTOR_BYTES, tail, len % VECTOR_BYTES);
}

#endif
