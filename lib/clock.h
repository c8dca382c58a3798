/* SPDX-License-Identifier: MIT */
/* The clocks. Each call returns 0, or -ETIME if a clock cannot be read. */
#ifndef FR_CLOCK_H
#define FR_CLOCK_H

#include "core/platform.h"

/* Real time also passes in suspend, and jumps when a restored machine sets its clock. */
struct fr_instant {
	u64 monotonic_ms;
	u64 real_ms;
};

/* These two are coarse: they tick at least every 10 ms. */
int fr_read_clocks(struct fr_instant *now);
int fr_read_monotonic_ms(u64 *ms);

int fr_read_real_time_ns(u64 *ns);

/* By whichever clock has moved more. One that was set back wraps round to a long time. */
static inline u64 fr_ms_between(struct fr_instant then, struct fr_instant now)
{
	u64 monotonic = now.monotonic_ms - then.monotonic_ms, real = now.real_ms - then.real_ms;

	return monotonic > real ? monotonic : real;
}

#endif
