/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The hypervisor's vmclock page. Its layout is stable ABI, and little-endian. */
#ifndef FR_VMCLOCK_H
#define FR_VMCLOCK_H

#include "platform.h"

#define FR_VMCLOCK_MAGIC 0x4b4c4356 /* "VCLK" */
#define FR_VMCLOCK_VERSION 1
#define FR_VMCLOCK_HAS_GENERATION (1ULL << 8)

enum fr_vmclock_offset {
	FR_VMCLOCK_AT_SIZE = 4,
	FR_VMCLOCK_AT_VERSION = 8,
	FR_VMCLOCK_AT_DISRUPTION = 16,
	FR_VMCLOCK_AT_FLAGS = 24,
	FR_VMCLOCK_AT_GENERATION = 104,
};

static inline bool fr_vmclock_has_generation(const void *page)
{
	return fr_load_le64((const u8 *)page + FR_VMCLOCK_AT_FLAGS) & FR_VMCLOCK_HAS_GENERATION;
}

/*
 * The word that changes before a restored machine runs, or NULL if this is no vmclock page. Where
 * the hypervisor keeps no generation, its marker of clock disruptions serves: a restore is one.
 */
static inline const volatile u64 *fr_vmclock_witness(const void *page)
{
	const u8 *bytes = page;
	size_t at = fr_vmclock_has_generation(page) ? FR_VMCLOCK_AT_GENERATION :
						      FR_VMCLOCK_AT_DISRUPTION;

	if (fr_load_le32(bytes) != FR_VMCLOCK_MAGIC ||
	    (fr_load_le32(bytes + FR_VMCLOCK_AT_VERSION) & 0xffff) != FR_VMCLOCK_VERSION ||
	    fr_load_le32(bytes + FR_VMCLOCK_AT_SIZE) < at + sizeof(u64))
		return NULL;
	return (const volatile u64 *)(bytes + at);
}

#endif
