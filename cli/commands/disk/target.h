/* SPDX-License-Identifier: MIT */
/* The disk or file that fill and verify work on. A "disk" is any block device. */
#ifndef CLI_DISK_TARGET_H
#define CLI_DISK_TARGET_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct target {
	const char *path;
	int fd; /* -1 for a file that fill has yet to create */
	struct stat file;
	bool is_disk;
	bool in_sysfs; /* as a disk is, unless sysfs is not mounted */
	bool direct; /* I/O bypasses the cache */
	uint64_t size; /* when it was opened */
	uint32_t block_size; /* direct I/O comes in multiples of this */
};

/* These exit on a failure. None changes a byte of what exists. */
void target_open_to_read(struct target *target, const char *path);
/* Refuses a target that is in use, and keeps others from claiming it. */
void target_open_to_write(struct target *target, const char *path);
void target_create(struct target *target);

/* Returns false if the file system has no direct I/O. */
bool target_set_direct(const struct target *target, bool direct);
/* Writes out what the cache holds of the target, and drops it. Returns 0 or a negative errno. */
int target_empty_cache(const struct target *target);

#endif
