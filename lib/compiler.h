/* SPDX-License-Identifier: MIT */
/* What the library needs of the compiler. */
#ifndef FR_LIB_COMPILER_H
#define FR_LIB_COMPILER_H

#include "core/platform.h"

#define fr_likely(condition) __builtin_expect(!!(condition), 1)
#define fr_unlikely(condition) __builtin_expect(!!(condition), 0)
/* Orders memory accesses as a signal handler of this thread sees them. */
#define fr_barrier() __asm__ __volatile__("" : : : "memory")
#define fr_frame() ((uintptr_t)__builtin_dwarf_cfa())
/* Whole accesses to a word that another thread may be using. They order nothing. */
#define fr_peek(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define fr_poke(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)

/* Before the program's own constructors, and after its destructors. */
#define FR_AT_LOAD __attribute__((__constructor__(101)))
#define FR_AT_UNLOAD __attribute__((__destructor__(101)))

/* A lone draw finds the caches cold, so its functions are kept together on one page. */
#define FR_HOT __attribute__((__hot__))
#define FR_UNUSED __attribute__((__unused__))

/* In general registers, and without a call. */
FR_INLINE void fr_xor_and_wipe(u8 *out, u8 *in, size_t len)
{
	for (; len >= sizeof(u64); len -= sizeof(u64), out += sizeof(u64), in += sizeof(u64)) {
		fr_store_le64(out, fr_load_le64(out) ^ fr_load_le64(in));
		fr_store_le64(in, 0);
		fr_barrier();
	}
	for (; len; len--, out++, in++) {
		*out ^= *in;
		*in = 0;
		fr_barrier();
	}
}

#endif
