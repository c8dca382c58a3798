/* SPDX-License-Identifier: GPL-2.0 */
/* What each CPU counts. sysfs shows the totals. */
#ifndef FR_COUNTERS_H
#define FR_COUNTERS_H

#include "core/policy.h"

struct fr_counters {
	u64 bytes;
	u64 reads;
	u64 reseeds[FR_CAUSE_NONE];
	/* Unix time. */
	u64 last_reseed;
};

#endif
