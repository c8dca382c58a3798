/* SPDX-License-Identifier: MIT */
/* Finding the record that belongs to a job, and keeping it in its file. */
#ifndef CLI_DISK_RECORD_STORE_H
#define CLI_DISK_RECORD_STORE_H

#include "cli/commands/disk/job.h"
#include "cli/commands/disk/record.h"

/*
 * Looks for a record of the job's seed that is not another disk's. With @is_needed, and none found,
 * it says why a file does not serve, and exits if that one cannot be read.
 */
bool record_find(struct record *record, const struct job *job, bool is_needed);
/* Sets --algorithm and --personalization from the record, unless they are given. */
void record_supply_options(const struct record *record);
/* Whether the job's algorithm and personalization are the record's. */
bool record_has_stream(const struct record *record, const struct job *job);

/*
 * Saves the record before the first write, and chooses its file if it has none. A fill goes on
 * without one, after a warning, since it can still be verified.
 */
void record_keep(struct record *record, const struct job *job, bool seed_is_new);
/* The file holds the old record or the new, whole, at every moment. Returns 0 or a negative errno. */
int record_save(struct record *record);
/* Saves it for the last time, and warns of a failure. */
void record_close(struct record *record);

#endif
