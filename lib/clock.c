// SPDX-License-Identifier: MIT
#include "clock.h"

#include <time.h>

FR_INLINE int read_clock(clockid_t clock, u32 ticks_a_second, u64 *ticks)
{
	struct timespec now;

	if (clock_gettime(clock, &now))
		return -ETIME;
	*ticks =
		(u64)now.tv_sec * ticks_a_second + (u32)now.tv_nsec / (1000000000 / ticks_a_second);
	return 0;
}

int fr_read_monotonic_ms(u64 *ms)
{
	return read_clock(CLOCK_MONOTONIC_COARSE, 1000, ms);
}

int fr_read_clocks(struct fr_instant *now)
{
	int err = fr_read_monotonic_ms(&now->monotonic_ms);

	return err ? err : read_clock(CLOCK_REALTIME_COARSE, 1000, &now->real_ms);
}

int fr_read_real_time_ns(u64 *ns)
{
	return read_clock(CLOCK_REALTIME, 1000000000, ns);
}
