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

#define SEED_ID_SIZE 17 /* 16 hexadecimal digits and a NUL */

/* Byte N of the target is byte N of the stream, wherever the range starts. */
struct job {
	struct target target;
	uint64_t start, end; /* @end is 0 until it is known */
	struct stream to_write[SWEEP_WORKERS], to_verify[SWEEP_WORKERS];
	const char *seed_path; /* NULL if the seed is an argument */
	char seed_id[SEED_ID_SIZE];
	const char *algorithm; /* the one in use, never "auto" */
};

/* Checks the options. Call it first. */
void job_begin(struct job *job);
/* Once the target is open: the range ends where --size says, or where the target does. */
void job_fit_range(struct job *job);
/* Takes the seed that the options give, and wipes it from the arguments. */
void job_load_seed(struct job *job);
/* Then makes the streams from it. */
void job_open_streams(struct job *job);

/* Prints a line for a shell, from any folder, that runs @subcommand from @start to the end. */
void job_print_command(FILE *stream, const struct job *job, const char *subcommand, uint64_t start,
		       const char *more_options);
/* Prints the line that goes on with a fill from @began, which is on the medium up to @flushed. */
void job_print_resume_command(const struct job *job, uint64_t began, uint64_t flushed,
			      bool verifies, bool agreed);

#endif
