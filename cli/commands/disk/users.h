/* SPDX-License-Identifier: MIT */
/* Finding who uses a target, so that the refusal to overwrite it can say what to stop. */
#ifndef CLI_DISK_USERS_H
#define CLI_DISK_USERS_H

#include "cli/commands/disk/target.h"

/* For a disk that the kernel would not open exclusively. */
_Noreturn void refuse_claimed_disk(const struct target *target);
/* Exits on the uses that an exclusive open lets through: swap files, and loop devices. */
void refuse_unclaimed_use(const struct target *target);

#endif
