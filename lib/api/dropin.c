// SPDX-License-Identifier: MIT
/* The calls behind fastrand_dropin.h. Unlike all others they set errno, as libc's do. */
#include <stdatomic.h>
#include <sys/syscall.h>

#include "fastrand_dropin.h"
#include "lib/draw/draw.h"
#include "lib/sanitizers.h"

#define INSECURE 4 /* GRND_INSECURE, which older headers lack */
#define MOST_A_CALL 0x7ffff000
#define MOST_ENTROPY 256

static ssize_t ask_kernel(void *out, size_t len, unsigned int flags)
{
	long got = syscall(SYS_getrandom, out, len, flags);

	if (got > 0)
		fr_announce_write(out, got);
	return got;
}

/* Early in boot the library waits for the kernel's generator, which some flags forbid. */
static bool kernel_is_ready(void)
{
	static atomic_bool ready;

	if (fr_unlikely(!ready)) {
		int saved_errno = errno;
		char byte;

		if (ask_kernel(&byte, 1, GRND_NONBLOCK) == 1)
			ready = true;
		errno = saved_errno;
	}
	return ready;
}

static FR_NOINLINE FR_HOT ssize_t getrandom_in_general(void *out, size_t len, unsigned int flags)
{
	unsigned int source = flags & ~(unsigned int)GRND_NONBLOCK;
	size_t served = fr_min(len, MOST_A_CALL);

	/* The kernel gives every error, and serves any flag that is newer than this library. */
	if ((source && source != GRND_RANDOM && source != INSECURE) || !out || !kernel_is_ready() ||
	    fastrand_fill(out, served))
		return ask_kernel(out, len, flags);
	return (ssize_t)served;
}

FR_HOT FR_LEAVES_NO_TRACE ssize_t fastrand_dropin_getrandom(void *out, size_t len,
							    unsigned int flags)
{
	/* Bytes in the buffer show that the kernel's generator is ready. */
	if (fr_likely(len == 16 && !flags && out) && fr_try_draw(NULL, out, 16))
		return 16;
	return getrandom_in_general(out, len, flags);
}

int fastrand_dropin_getentropy(void *out, size_t len)
{
	ssize_t got = 0;

	/* So short a read is never cut, but the wait for the kernel's generator can be. */
	while (len && len <= MOST_ENTROPY && (got = fastrand_dropin_getrandom(out, len, 0)) < 0)
		if (errno != EINTR)
			return -1;
	if ((size_t)got == len)
		return 0;
	errno = EIO;
	return -1;
}

uint32_t fastrand_dropin_arc4random_uniform(uint32_t bound)
{
	return (uint32_t)fastrand_below(bound);
}
