/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's side of core/policy.h: its clock, events and entropy. Callers hold the CPU's lock.
 *
 * The kernel tells no module when its own generator reseeds, as it does when an agent in a restored
 * guest asks. So all output takes in bytes that the kernel gave during the same tick. A busy reader
 * gets them by a reseed. That would cost a lone reader twenty times what /dev/urandom does, so the
 * first few small reads of a tick use the old seed, and have the kernel's bytes XORed over them.
 */
#ifndef FR_SEED_H
#define FR_SEED_H

#include <linux/jiffies.h>

#include "cpus.h"
#include "generation.h"
#include "params.h"
#include "witness.h"

/* As an age limit: the seed must have been drawn since jiffies last changed. */
#define FR_THIS_TICK 1
/* What the lone reads of one tick may total. The kernel makes this for about the cost of a reseed. */
#define FR_LONE_BYTES 1280

static inline u64 fr_seed_age(const struct fr_instance *instance)
{
	return get_jiffies_64() - instance->seeded_at;
}

static inline u64 fr_reseed_interval(void)
{
	return READ_ONCE(fr_params.reseed_interval) * HZ;
}

/* Whether buffered bytes may still be handed out. @age_limit is in jiffies. */
static inline bool fr_seed_is_current(const struct fr_instance *instance, u64 age_limit)
{
	return !fr_witnesses_changed() && instance->generation == READ_ONCE(fr_page->generation) &&
	       !fr_seed_is_too_old(fr_seed_age(instance), age_limit);
}

/* Whether a read of @len bytes is to be a lone one. If so, it counts towards this tick's limit. */
bool fr_instance_admit_lone_read(struct fr_instance *instance, size_t len);
/* Finishes a lone read. @work is room for @len bytes, and is left zero. */
void fr_xor_kernel_bytes(u8 *out, size_t len, u8 *work);

/* Adds what differs between copies of the machine to the kernel's pool. No credit, and no lock. */
void fr_mix_machine_input_into_kernel(void);

/* One request, after a seed if one is due. The kernel's RNG must be ready. */
int fr_instance_generate(struct fr_instance *instance, u8 *out, size_t len,
			 struct fr_span additional, bool prediction_resistance, u64 age_limit);

#endif
