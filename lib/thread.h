/* SPDX-License-Identifier: MIT */
/*
 * Each thread's handle. It is not thread-local data: in a plug-in, that would either need room
 * which the loader may lack, or be allocated by malloc at the first call, perhaps in a signal
 * handler. A hash of the thread pointer picks the thread's home in a table instead. A thread that
 * finds its home taken gets another handle, which is only slower to reach.
 */
#ifndef FR_THREAD_H
#define FR_THREAD_H

#include <pthread.h>

#include "rng.h"

#define FR_HOME_BITS 10

/* Aligned so that no two threads write to one cache line. */
struct fr_thread_handle {
	_Alignas(128) struct fastrand_rng rng;
	/* The list of every handle that was ever used. None leaves it. */
	struct fr_thread_handle *next;
};

_Static_assert(sizeof(struct fr_thread_handle) == 128, "a shift finds a home");

extern FR_HIDDEN struct fr_thread_handle fr_homes[1 << FR_HOME_BITS];
/* Shared by the threads that can have no handle. It never has a state. */
extern FR_HIDDEN struct fastrand_rng fr_spare_rng;

/* The calling thread's handle, which its first call finds. */
struct fastrand_rng *fr_thread_rng(void);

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
FR_INLINE struct fastrand_rng *fr_home_of(uintptr_t thread)
{
	struct fastrand_rng *home = &fr_homes[(u32)thread * 0x9e3779b9U >> (32 - FR_HOME_BITS)].rng;

	/* Or the compiler keeps the table and the index in a register each. */
	__asm__("" : "+r"(home));
	return home;
}

#endif
