/* SPDX-License-Identifier: MIT */
#ifndef CLI_DISK_VERIFY_H
#define CLI_DISK_VERIFY_H

#include "cli/commands/disk/job.h"
#include "cli/commands/disk/record.h"

/*
 * Reads the job's range, and prints what it finds. @record tells what was written, or is NULL.
 * Returns whether all of the range was read and is right.
 */
bool verify_job(struct job *job, const struct record *record);
/* Exits with status 1, and says so if the report could not be written. */
_Noreturn void exit_after_report(void);

#endif
