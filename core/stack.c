// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "stack.h"

/* A sanitizer's red zone or fake stack would move the array off the frames to be wiped. */
__attribute__((__noinline__, __no_sanitize_address__)) void fr_zero_stack(size_t depth)
{
	u8 below_caller[FR_STACK_ALL] FR_UNINITIALIZED;

	depth = fr_min(depth, sizeof(below_caller));
	fr_wipe(below_caller + sizeof(below_caller) - depth, depth);
}
