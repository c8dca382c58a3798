/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Witnesses: memory that the hypervisor changes before a restored machine runs, namely VMGENID's
 * 16 bytes and one word of the vmclock page. The kernel's own notice of a clone comes later.
 */
#ifndef FR_WITNESS_H
#define FR_WITNESS_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <asm/barrier.h>

/* It differs from clone to clone, and is secret: the kernel seeds itself from it too. */
struct fr_vmgenid {
	u64 words[2];
};

struct fr_witnesses {
	/* Each points at zeros if the machine lacks the device. */
	const volatile struct fr_vmgenid *vmgenid;
	const volatile u64 *vmclock;
	/* Their values when they last raised the generation. */
	struct fr_vmgenid seen_vmgenid;
	u64 seen_vmclock;
};

extern struct fr_witnesses fr_witnesses;

/* A witness that cannot be mapped is logged and left out. */
void fr_witnesses_init(void);
void fr_witnesses_exit(void);

bool fr_vmgenid_is_watched(void);
bool fr_vmclock_is_watched(void);
/* Whether a witness tells a clone from a live migration. */
bool fr_witnesses_count_clones(void);

/* If this is false, a generation that is read afterwards has risen for every restore so far. */
static __always_inline bool fr_witnesses_changed(void)
{
	const struct fr_witnesses *all = &fr_witnesses;
	u64 difference = (all->vmgenid->words[0] ^ READ_ONCE(all->seen_vmgenid.words[0])) |
			 (all->vmgenid->words[1] ^ READ_ONCE(all->seen_vmgenid.words[1])) |
			 (*all->vmclock ^ READ_ONCE(all->seen_vmclock));

	/* Pairs with the barrier in fr_witnesses_check(). */
	smp_rmb();
	return difference;
}

/* If a witness has changed: raises the generation, follows the restore, and returns true. */
bool fr_witnesses_check(void);

void fr_vmgenid_read(struct fr_vmgenid *id);

#endif
