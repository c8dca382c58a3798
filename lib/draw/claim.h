/* SPDX-License-Identifier: MIT */
/*
 * The owner word. A claim tests and sets it in one step: between two, a signal handler could
 * switch to a context that claims it too. owner.pml checks the protocol.
 */
#ifndef FR_CLAIM_H
#define FR_CLAIM_H

#include "state.h"

/* Marks a handle as locked for ever, so that every call on it takes the fallback. */
#define FR_LOCKED_FOR_EVER ((uintptr_t)1)

/* Replaces the owner if that is still @expected. Safe against every thread. */
FR_INLINE bool fr_claim(struct fastrand_rng *rng, uintptr_t expected, uintptr_t frame)
{
	return __atomic_compare_exchange_n(&rng->owner, &expected, frame, false, __ATOMIC_ACQUIRE,
					   __ATOMIC_RELAXED);
}

FR_INLINE void fr_release(struct fastrand_rng *rng)
{
	__atomic_store_n(&rng->owner, 0, __ATOMIC_RELEASE);
}

/* For the calling thread's own generator, where only its signal handlers compete. */
FR_INLINE bool fr_claim_locally(struct fastrand_rng *rng)
{
#if defined(__x86_64__)
	uintptr_t expected = 0;
	bool claimed;

	/* A signal comes only between instructions, so the dear lock prefix is not needed. */
	__asm__ __volatile__("cmpxchg %%rsp, %1"
			     : "+a"(expected), "+m"(rng->owner), "=@ccz"(claimed)
			     :
			     : "memory");
	return claimed;
#elif defined(__aarch64__)
	uintptr_t failed;

	/* A signal between the two makes the store fail. Neither orders anything, so both are cheap. */
	__asm__ __volatile__("ldxr %0, %1\n\tcbnz %0, 1f\n\tstxr %w0, %2, %1\n1:"
			     : "=&r"(failed), "+Q"(rng->owner)
			     : "r"(fr_frame())
			     : "memory");
	return !failed;
#else
	return fr_claim(rng, 0, fr_frame());
#endif
}

FR_INLINE void fr_release_locally(struct fastrand_rng *rng)
{
	fr_barrier();
	fr_poke(rng->owner, 0);
}

#endif
