/* SPDX-License-Identifier: GPL-2.0 */
/* What follows a restore for the rest of the machine: the kernel reseeds, and programs are told. */
#ifndef FR_RESTORE_H
#define FR_RESTORE_H

#include <linux/device.h>

enum fr_restore_kind {
	/* A resume or a live migration: the machine may have been copied, but keeps its identity. */
	FR_SAME_MACHINE,
	FR_NEW_CLONE
};

int fr_restore_init(void);
void fr_restore_exit(void);

/* Safe in any context. The work is done a moment later, and fr_restore_wait() waits for it. */
void fr_restore_follow(enum fr_restore_kind kind);
void fr_restore_wait(void);

/* The device whose `clones` file and uevents announce a clone, or NULL while there is none. */
void fr_restore_announce_on(struct device *device);
u64 fr_clone_count(void);
bool fr_restore_reseeds_kernel(void);

#endif
