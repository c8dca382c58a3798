// SPDX-License-Identifier: MIT
/* For code that is loaded into another's program, whose system-call filter it cannot know. */
#include "lib/draw/arena.h"
#include "lib/draw/thread.h"

#define STRICT_SANDBOX_SLOTS 256

static void enter(u64 flags, size_t slots)
{
	int saved_errno = errno;

	fr_use_devices(&(struct fr_sources){ .flags = fr_thread_flags() }, NULL, 0);
	if (!(fr_thread_flags() & FR_STRICT_SANDBOX))
		fr_arena_prepare(slots);
	fr_add_thread_flags(flags);
	errno = saved_errno;
}

void fastrand_enter_sandbox(void)
{
	enter(FASTRAND_SANDBOXED, 0);
}

void fastrand_enter_strict_sandbox(void)
{
	enter(FASTRAND_SANDBOXED | FR_STRICT_SANDBOX, STRICT_SANDBOX_SLOTS);
}
