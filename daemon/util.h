/* SPDX-License-Identifier: MIT */
/* Small things that several files share. */
#ifndef DAEMON_UTIL_H
#define DAEMON_UTIL_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format, first) __attribute__((__format__(__printf__, format, first)))

static inline uint64_t clock_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline uint64_t monotonic_ms(void)
{
	return clock_ms(CLOCK_MONOTONIC);
}

static inline uint64_t ms_until(uint64_t deadline_ms)
{
	uint64_t now = monotonic_ms();

	return deadline_ms > now ? deadline_ms - now : 0;
}

#endif
