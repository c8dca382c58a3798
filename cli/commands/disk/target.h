/* SPDX-License-Identifier: MIT */
/*
 * The disk, file or folder that fill and verify work on. A "disk" is any block device. A folder
 * holds the stream in numbered files, of which one is open at a time.
 */
#ifndef CLI_DISK_TARGET_H
#define CLI_DISK_TARGET_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "common/sysfs.h"

/* Of each file in a folder but the last. It is part of the stored format. */
#define FOLDER_FILE_SIZE (UINT64_C(1) << 30)
#define FOLDER_FILE_PREFIX "fastrand-"
#define FOLDER_FILE_NAME FOLDER_FILE_PREFIX "%06" PRIu64 ".fill"
/* The end of a range that lasts until the folder's volume is full. */
#define UNTIL_FULL ((uint64_t)INT64_MAX)

struct target {
	const char *path;
	struct stat file;
	bool is_disk, is_folder;
	bool is_new; /* a file that did not exist before this run */
	dev_t device; /* the disk itself, or the one under the file system */
	bool in_sysfs; /* as a device is, unless sysfs is not mounted */
	uint64_t size; /* when it was opened. A folder ends where its last file does. */
	uint32_t block_size; /* direct I/O comes in multiples of this */
	int folder_fd;

	/* What I/O goes to, or -1, and the part of the stream that it holds. */
	int fd;
	uint64_t file_start, file_end;
	bool direct; /* I/O bypasses the cache */
};

/* The next multiple of @unit after @position, or @end if that comes first. */
static inline uint64_t next_boundary(uint64_t position, uint64_t unit, uint64_t end)
{
	uint64_t boundary = position - position % unit + unit;

	return boundary < end ? boundary : end;
}

/* Where the file that holds @position must end, or @end if that comes first. */
static inline uint64_t target_file_limit(const struct target *target, uint64_t position,
					 uint64_t end)
{
	return target->is_folder ? next_boundary(position, FOLDER_FILE_SIZE, end) : end;
}

/* Directs I/O to the file that holds @position. Returns 0 or a negative errno. */
int target_select_file(struct target *target, uint64_t position, bool to_write);

/* Returns false if the file system has no direct I/O. */
bool target_set_direct(const struct target *target, bool direct);
/* Writes out what the cache holds of the target, and drops it. Returns 0 or a negative errno. */
int target_empty_cache(const struct target *target);
/* Whether the disk has been unplugged, or the kernel has given up on it. */
bool target_is_gone(const struct target *target);

struct volume {
	uint64_t size, free;
};

/* The file system of an open file or folder. What it does not tell is 0. */
struct volume target_volume(const struct target *target);

struct description {
	char text[4 * SYSFS_TEXT_SIZE];
};

/* What tells a person which one it is: model, serial number, size and partitions. */
struct description describe_target(const struct target *target);

#endif
