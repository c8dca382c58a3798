/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The few things core/ needs, from the kernel or from libc. */
#ifndef FR_PLATFORM_H
#define FR_PLATFORM_H

#ifdef __KERNEL__
#include <linux/errno.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
#endif

#define FR_INLINE static inline __attribute__((__always_inline__))
#define FR_NOINLINE __attribute__((__noinline__))
#define FR_ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * What files share: FR_PRIVATE declares a function, FR_EXTERN declares a variable, and FR_DATA
 * defines one. In bindings/amalgamation.c they are static, so that two copies link into one program.
 * They are not inlined there either, since a wipe of the stack reaches only the frames of callees.
 */
#ifdef FR_AMALGAMATION
#define FR_PRIVATE static __attribute__((__noinline__, __unused__))
#define FR_EXTERN static __attribute__((__unused__))
#define FR_DATA static
#else
#define FR_PRIVATE
/* Hidden, so that it is reached without the global offset table. */
#define FR_EXTERN extern __attribute__((__visibility__("hidden")))
#define FR_DATA
#endif

/* Spares a large local array the compiler's automatic zeroing. */
#if __has_attribute(__uninitialized__)
#define FR_UNINITIALIZED __attribute__((__uninitialized__))
#else
#define FR_UNINITIALIZED
#endif

struct fr_span {
	const u8 *data;
	size_t len;
};

static inline size_t fr_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* A memset that the compiler cannot drop. */
static inline void fr_wipe(void *secret, size_t len)
{
	memset(secret, 0, len);
	__asm__ __volatile__("" : : "r"(secret) : "memory");
}

static inline u32 fr_load_le32(const u8 *in)
{
	return in[0] | (u32)in[1] << 8 | (u32)in[2] << 16 | (u32)in[3] << 24;
}

static inline u64 fr_load_le64(const u8 *in)
{
	return fr_load_le32(in) | (u64)fr_load_le32(in + 4) << 32;
}

static inline u64 fr_load_be64(const u8 *in)
{
	return __builtin_bswap64(fr_load_le64(in));
}

static inline void fr_store_le32(u8 *out, u32 value)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	value = __builtin_bswap32(value);
#endif
	__builtin_memcpy(out, &value, sizeof(value));
}

static inline void fr_store_le64(u8 *out, u64 value)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	value = __builtin_bswap64(value);
#endif
	__builtin_memcpy(out, &value, sizeof(value));
}

static inline void fr_store_be32(u8 *out, u32 value)
{
	fr_store_le32(out, __builtin_bswap32(value));
}

static inline void fr_store_be64(u8 *out, u64 value)
{
	fr_store_le64(out, __builtin_bswap64(value));
}

#endif
