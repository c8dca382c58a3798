/* SPDX-License-Identifier: MIT */
/* The descriptors that the command inherits, and the names that stand for them. */
#ifndef CLI_DESCRIPTOR_H
#define CLI_DESCRIPTOR_H

#include <stdbool.h>
#include <sys/stat.h>

/*
 * Keeps any file from taking the number of a standard descriptor that is closed, and so from being
 * read as the input or written with messages. Using that descriptor still fails.
 */
void descriptor_hold_standard(void);

/* The N of a @path that is /proc/PID/fd/N or leads there, as /dev/stderr does. Otherwise -1. */
int descriptor_named_by(const char *path);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
