/* SPDX-License-Identifier: MIT */
/*
 * Each thread's slot. It is not thread-local data: in a plug-in, that would either need room which
 * the loader may lack, or be allocated by malloc at the first call, perhaps in a signal handler. A
 * pthread key holds it, and a cache indexed by a hash of the thread pointer finds it sooner.
 */
#ifndef FR_THREAD_H
#define FR_THREAD_H

#include <pthread.h>

#include "state.h"

#define FR_CACHE_BITS 12

FR_EXTERN struct fastrand_rng *fr_slot_cache[1 << FR_CACHE_BITS];
/* Shared by the threads that can have no slot. It is locked for ever. */
FR_EXTERN struct fastrand_rng fr_spare_rng;

/* The calling thread's handle. The first takes a slot if need be, and the second gives NULL. */
FR_PRIVATE struct fastrand_rng *fr_thread_rng(void);
FR_PRIVATE struct fastrand_rng *fr_existing_thread_rng(void);

/* The flags that apply to every thread's generator. */
FR_PRIVATE u64 fr_thread_flags(void);
FR_PRIVATE void fr_add_thread_flags(u64 flags);

/* Never 0, and different for every living thread. */
FR_INLINE uintptr_t fr_this_thread(void)
{
	uintptr_t pointer;

#if defined(__x86_64__)
	__asm__("mov %%fs:0, %0" : "=r"(pointer));
#elif defined(__aarch64__)
	__asm__("mrs %0, tpidr_el0" : "=r"(pointer));
#else
	pointer = (uintptr_t)pthread_self();
#endif
	return pointer;
}

/* Multiplying by 2^32 over the golden ratio spreads evenly spaced stacks well. */
FR_INLINE struct fastrand_rng **fr_cache_entry(uintptr_t thread)
{
	return &fr_slot_cache[(u32)thread * 0x9e3779b9U >> (32 - FR_CACHE_BITS)];
}

FR_INLINE struct fastrand_rng *fr_cached_thread_rng(void)
{
	uintptr_t thread = fr_this_thread();
	struct fastrand_rng *rng = fr_peek(*fr_cache_entry(thread));

	return fr_likely(rng) && fr_likely(fr_peek(rng->thread) == thread) ? rng : NULL;
}

#endif
