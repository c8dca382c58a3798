/* SPDX-License-Identifier: MIT */
/* What `record` writes and `compare` reads: a header, and then rounds, in the machine's byte order. */
#ifndef CLONECHECK_LOG_H
#define CLONECHECK_LOG_H

#include <stdint.h>

#define LOG_MAGIC "FRCLONE1"
#define ROUND_NS 100000

enum source {
	CONTROL,
	GETRANDOM,
	URANDOM,
	DEVICE,
	LIBRARY,
	SOURCES
};

struct header {
	char magic[8];
	/* Random, so that it shows whether two logs are of one run. */
	uint64_t run;
};

struct round {
	uint64_t started_ns;
	/* 0 for a source that the machine lacks. */
	uint64_t draws[SOURCES];
};

void record(const char *path, unsigned int seconds);
void compare(const char *first_path, const char *second_path);

#endif
