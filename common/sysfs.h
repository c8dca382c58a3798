/* SPDX-License-Identifier: MIT */
/* The loaded module's state, from sysfs, for the command and the daemon. See fastrand(4). */
#ifndef COMMON_SYSFS_H
#define COMMON_SYSFS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SYSFS_TEXT_SIZE 256
#define SYSFS_MAX_COUNTERS 64
/* The counters of reseeds are named this and then a cause. */
#define SYSFS_RESEEDS_PREFIX "reseeds_"

struct sysfs_counter {
	char name[NAME_MAX + 1];
	int64_t value;
};

/*
 * What cannot be read, or what an older module lacks, is "" or -1, never a made-up zero. A text may
 * hold any byte.
 */
struct sysfs_module {
	bool loaded;
	char version[SYSFS_TEXT_SIZE];
	char device_numbers[SYSFS_TEXT_SIZE]; /* MAJOR:MINOR */
	char generator[SYSFS_TEXT_SIZE];
	char driver[SYSFS_TEXT_SIZE];
	char builtin_driver[SYSFS_TEXT_SIZE];
	char backend[SYSFS_TEXT_SIZE];
	int64_t generation;

	int64_t clones;
	char kernel_protection[SYSFS_TEXT_SIZE];
	int64_t clone_detection;
	char clone_detection_level[SYSFS_TEXT_SIZE];
	char clone_detection_source[SYSFS_TEXT_SIZE];

	char selftest[SYSFS_TEXT_SIZE];
	int64_t last_selftest;

	/* As listed in their folder, since a later module may have more. */
	struct sysfs_counter counters[SYSFS_MAX_COUNTERS];
	size_t counter_count;
	bool counters_refused;
};

/* @sysfs is where sysfs is mounted. It uses at most two descriptors at a time. */
void sysfs_read_module(const char *sysfs, struct sysfs_module *module);
int64_t sysfs_find_counter(const struct sysfs_module *module, const char *name);

/* Reads @folder/@name without its last newline. Returns 0, or a negative errno and "". */
int sysfs_read_text(const char *folder, const char *name, char text[SYSFS_TEXT_SIZE]);

#endif
