// SPDX-License-Identifier: MIT
/* For code that is loaded into another's program, whose system-call filter it cannot know. */
#include "sandbox.h"

#include <stdatomic.h>

#include "choice.h"
#include "device.h"
#include "fastrand.h"

static atomic_bool is_sandboxed;

u64 fr_thread_flags(void)
{
	return (fr_devices_are_off() ? FASTRAND_NO_DEVICE : 0) |
	       (is_sandboxed ? FASTRAND_SANDBOXED : 0);
}

void fastrand_enter_sandbox(void)
{
	int saved_errno = errno;

	if (!fr_thread_flags())
		fr_devices_visit(NULL, NULL, 0);
	is_sandboxed = true;
	errno = saved_errno;
}
