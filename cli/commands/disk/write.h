/* SPDX-License-Identifier: MIT */
/* The pass that writes, and keeps the record in step with what has reached the medium. */
#ifndef CLI_DISK_WRITE_H
#define CLI_DISK_WRITE_H

#include "cli/commands/disk/job.h"
#include "cli/commands/disk/record.h"

struct writing {
	int error; /* the negative errno that ended it early, or 0 */
	uint64_t reached;
	uint64_t flushed; /* all before this has reached the medium, or been reported */
	uint64_t bytes_in_doubt; /* reported as not written, or not flushed */
	bool filled_volume;
	double seconds;
};

/* For a folder a full volume is no error: the job and the record then end there. */
struct writing write_range(struct job *job, struct record *record);

#endif
