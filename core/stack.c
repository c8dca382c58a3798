// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "stack.h"

/* The frame is over the kernel's usual limit, since it has to cover several frames at once. */
#if defined(__KERNEL__) && !defined(__CHECKER__)
#ifdef __clang__
#pragma clang diagnostic ignored "-Wframe-larger-than"
#else
#pragma GCC diagnostic ignored "-Wframe-larger-than="
#endif
#endif

/* A sanitizer's red zone or fake stack would move the array off the frames to be wiped. */
__attribute__((__noinline__, __no_sanitize_address__)) void fr_zero_stack(size_t depth)
{
	u8 below_caller[FR_STACK_ALL + FR_INTERRUPT_DEPTH] FR_UNINITIALIZED;

	fr_wipe(below_caller + sizeof(below_caller) - depth, depth);
}
