/* SPDX-License-Identifier: MIT */
/*
 * The tick is the kernel's CLOCK_REALTIME_COARSE, which moves every 1 to 10 ms. Whatever copies a
 * process or a machine takes longer than that, so no seed outlives its tick.
 */
#ifndef FR_TICK_H
#define FR_TICK_H

#include "lib/compiler.h"

/* As the kernel keeps it for the vDSO. */
struct fr_tick {
	u64 seconds, nanoseconds;
};

/* The nanoseconds alone will not do: with some clock sources they recur every second. */
FR_INLINE u64 fr_tick_value(const volatile struct fr_tick *tick)
{
	return tick->seconds << 32 | tick->nanoseconds;
}

static inline u64 fr_tick_ms(u64 value)
{
	return (value >> 32) * 1000 + (u32)value / 1000000;
}

/* These ask the clock, and return 0 or -ETIME. */
FR_PRIVATE int fr_read_tick(u64 *value);
FR_PRIVATE int fr_read_real_time_ns(u64 *ns);

/*
 * Where the tick can be read in place, as the clock has just confirmed, or NULL. In a time
 * namespace that page faults once the process has left. There @guard is set to a word that changes
 * on leaving, and has to be compared first. A search makes system calls.
 */
FR_PRIVATE const volatile struct fr_tick *fr_find_tick(const volatile u64 **guard, bool may_search);

#endif
