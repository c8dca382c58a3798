/* SPDX-License-Identifier: MIT */
/* What fill makes sure of before it overwrites anything. Each call returns, or exits. */
#ifndef CLI_DISK_CONSENT_H
#define CLI_DISK_CONSENT_H

#include "cli/commands/disk/job.h"

/* Names the target and what would be lost, and asks unless the user has @agreed already. */
void require_consent(const struct job *job, bool agreed);
/*
 * Requires some of the stream in the target between @began and the job's start. Disks change
 * names when they are plugged in again, so a command that resumes may name another one by then.
 */
void require_earlier_fill(struct job *job, uint64_t began);

#endif
