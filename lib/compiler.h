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

/* Defined in the library itself, and so reached without the global offset table. */
#define FR_HIDDEN __attribute__((__visibility__("hidden")))

#endif
