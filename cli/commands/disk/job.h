/* SPDX-License-Identifier: MIT */
/* What fill and verify share: the options, the range, the seed, and commands to print. */
#ifndef CLI_DISK_JOB_H
#define CLI_DISK_JOB_H

#include <stdio.h>

#include "cli/commands/disk/sweep.h"
#include "cli/generator.h"

extern struct flag disk_size_flag, disk_offset_flag, disk_json_flag;

#define JOB_FLAGS                                                             \
	&disk_size_flag, &disk_offset_flag, &disk_json_flag, &algorithm_flag, \
		&personalization_flag, &seed_flag, &seed_hex_flag, &seed_file_flag, &quiet_flag

/* Byte N of the target is byte N of the stream, wherever the range starts. */
struct job {
	struct target target;
	uint64_t start, end;
	struct stream to_write[SWEEP_WORKERS], to_verify[SWEEP_WORKERS];
	const char *seed_path; /* NULL if the seed is an argument */
};

/* Checks the options. Call it first. */
void job_begin(struct job *job);
/* Once the target is open: the range ends where --size says, or where the target does. */
void job_fit_range(struct job *job);
/* The file that holds a target's seed unless another is named. */
char *default_seed_path(const char *target_path);
/* Makes the streams from the seed that the options give, and wipes it from the arguments. */
void job_open_streams(struct job *job);

/* Prints a line for a shell, from any folder, that runs @subcommand from @start to the end. */
void job_print_command(FILE *stream, const struct job *job, const char *subcommand, uint64_t start,
		       const char *more_options);

#endif
