/* SPDX-License-Identifier: MIT */
/* The names of the files that fill keeps: NAME.seed and NAME.fill.json. */
#ifndef CLI_DISK_PATHS_H
#define CLI_DISK_PATHS_H

#include "cli/commands/disk/target.h"

struct path {
	char text[PATH_MAX];
};

struct path folder_of(const char *path);

/* The file that holds a target's seed unless another is named. */
char *default_seed_path(const struct target *target);

/*
 * A record lies beside the seed, and is named after the seed or after the target. Where @seed_path
 * is NULL or a pipe, both are named after the target, in the current folder. @path is "" if the
 * name would be too long.
 */
void record_path_by_seed(char path[PATH_MAX], const struct target *target, const char *seed_path);
void record_path_by_target(char path[PATH_MAX], const struct target *target, const char *seed_path);

/* Makes a new name in the folder outlast a power cut, where the folder can be opened and synced. */
void sync_folder_of(const char *path);

#endif
