/* SPDX-License-Identifier: MIT */
/* The entropy in a seed. Each call returns 0 or a negative errno. */
#ifndef FR_SEED_H
#define FR_SEED_H

#include "core/policy.h"
#include "fastrand.h"
#include "processor.h"
#include "witness.h"

#define FR_MOST_GATHERED (FR_NONCE_SIZE + 2 * FR_ENTROPY_SIZE + FR_CPU_RANDOM_SIZE + sizeof(u64))

struct fr_sources {
	/* Not NULL: the only source. */
	fastrand_entropy_callback *callback;
	void *context;
	/* Those of struct fastrand_options. */
	u64 flags;
};

/* What the status says of the latest seed. */
struct fr_seed_record {
	bool took_cpu_random;
	int device_error;
	u64 module_generation;
};

/* From the callback, or else from the kernel. */
FR_PRIVATE int fr_draw_entropy(const struct fr_sources *sources, u8 *out, size_t len);
/* Reads from the module's device and maps the devices' pages, if the flags allow. */
FR_PRIVATE int fr_use_devices(const struct fr_sources *sources, u8 *out, size_t len);
FR_PRIVATE int fr_gather_entropy(const struct fr_sources *sources,
				 const struct fr_witnesses *witnesses, enum fr_cause cause,
				 struct fr_seed *seed, struct fr_seed_record *record);

#endif
