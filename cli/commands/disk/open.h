/* SPDX-License-Identifier: MIT */
/* Opening a target. These exit on a failure, and none changes a byte of what exists. */
#ifndef CLI_DISK_OPEN_H
#define CLI_DISK_OPEN_H

#include "cli/commands/disk/target.h"

void open_to_read(struct target *target, const char *path);
/* Refuses a target that is in use, and keeps others from claiming it. A new file is not made yet. */
void open_to_write(struct target *target, const char *path);
void open_new_file(struct target *target);

#endif
