/* SPDX-License-Identifier: MIT */
/* NAME.fill.json, which says what a fill has written. fastrand(1) defines the format. */
#ifndef CLI_DISK_RECORD_H
#define CLI_DISK_RECORD_H

#include <stdio.h>

#include "cli/commands/disk/target.h"

/* Its texts last until exit. */
struct record {
	char path[PATH_MAX]; /* "" if it is kept in no file */
	const char *seed_id, *algorithm;
	const char *personalization; /* NULL if it is not UTF-8, which JSON cannot hold */
	uint64_t start, end;
	uint64_t reached; /* all from @start up to this has been written and flushed, */
	uint64_t failed; /* but for so many bytes that met I/O errors */
	const char *started; /* NULL until it is first printed */

	const char *target_path, *kind;
	const char *model, *serial; /* NULL if unknown */
	uint64_t disk_size; /* 0 for a file or folder */
};

#ifdef WITHOUT_JANSSON
#define RECORDS_ARE_KEPT false
#else
#define RECORDS_ARE_KEPT true
#endif

/* Sets the members that say which target it is. */
void record_describe_target(struct record *record, const struct target *target);
/* Reads the file at the record's path. Returns NULL, or what is wrong with it. */
const char *record_read(struct record *record);
/* Returns false, with errno set, on a failure. */
bool record_print(struct record *record, FILE *file);

#endif
