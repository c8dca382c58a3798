/* SPDX-License-Identifier: MIT */
/*
 * Going on with an earlier fill. Disks change names when they are plugged in again, and may have
 * been used since, so the target must be seen to hold what that fill wrote.
 */
#ifndef CLI_DISK_RESUME_H
#define CLI_DISK_RESUME_H

#include "cli/commands/disk/job.h"
#include "cli/commands/disk/record.h"

/*
 * For a job that is given no seed. If the seed at @seed_path has the record of an unfinished fill
 * of the job's range, this opens the streams, moves the job's start to where that one stopped, and
 * returns true. It exits if the target lacks what was written.
 */
bool resume_killed_fill(struct job *job, struct record *record, char *seed_path);
/*
 * For any other job, once its streams are open. @record becomes that of the earlier fill which the
 * job continues, or a new one from @began. It exits if the target lacks what --began-at claims.
 */
void resume_or_begin_record(struct job *job, struct record *record, uint64_t began);

#endif
