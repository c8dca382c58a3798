/* SPDX-License-Identifier: MIT */
#ifndef CLI_DISK_VERIFY_H
#define CLI_DISK_VERIFY_H

#include "cli/commands/disk/job.h"

/*
 * Reads the job's range, and prints what it finds. @just_filled rules out a wrong seed and an
 * unfinished fill as causes. Returns whether all of it was read and is right.
 */
bool verify_job(struct job *job, bool just_filled);
/* Exits with status 1, and says so if the report could not be written. */
_Noreturn void exit_after_report(void);

#endif
