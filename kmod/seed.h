/* SPDX-License-Identifier: GPL-2.0 */
/* The module's side of core/policy.h: its clock, events and entropy. Callers hold the CPU's lock. */
#ifndef FR_SEED_H
#define FR_SEED_H

#include <linux/jiffies.h>

#include "cpus.h"
#include "generation.h"
#include "params.h"
#include "witness.h"

static inline u64 fr_seed_age(const struct fr_instance *instance)
{
	return get_jiffies_64() - instance->seeded_at;
}

static inline u64 fr_seed_age_limit(void)
{
	return READ_ONCE(fr_params.reseed_interval) * HZ;
}

/* Whether buffered bytes may still be handed out. */
static inline bool fr_seed_is_current(const struct fr_instance *instance)
{
	return !fr_witnesses_changed() && instance->generation == READ_ONCE(fr_page->generation) &&
	       !fr_seed_is_too_old(fr_seed_age(instance), fr_seed_age_limit());
}

/* One request, after a seed if one is due. The kernel's RNG must be ready. */
int fr_instance_generate(struct fr_instance *instance, u8 *out, size_t len,
			 struct fr_span additional, bool prediction_resistance);

#endif
