/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All generator state is per CPU and none is per process, so fork needs no handling. A CPU's
 * state is touched only on that CPU, under its local lock, and nothing sleeps under that lock.
 */
#ifndef FR_CPUS_H
#define FR_CPUS_H

#include <linux/local_lock.h>
#include <linux/percpu.h>

#include "core/generator.h"
#include "counters.h"

/* One CPU's generator of one kind. */
struct fr_instance {
	/* The first @buffered bytes of @buffer are unused output. The rest is zero. */
	size_t buffered;
	u8 *buffer;
	/* Both from just before the last reseed that dropped the buffer. */
	u64 generation;
	u64 seeded_at;
	/* The tick of the latest lone read, and what that tick's lone reads have cost in bytes. */
	u64 lone_tick;
	unsigned int lone_bytes;
	bool was_offline;
	struct fr_generator generator;
};

struct fr_cpu {
	local_lock_t lock;
	/* FR_CHUNK_SIZE bytes, which readers wipe. NULL until the CPU is first online. */
	u8 *scratch;
	struct fr_counters counters;
	struct fr_instance instances[FR_CIPHER_KINDS];
} ____cacheline_aligned;

extern struct fr_cpu __percpu *fr_cpus;

int fr_cpus_init(void);
void fr_cpus_exit(void);

void fr_instance_drop_buffer(struct fr_instance *instance);

/* Sums over all CPUs; last_reseed is the latest. */
void fr_cpus_total(struct fr_counters *total);

#endif
