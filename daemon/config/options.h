/* SPDX-License-Identifier: MIT */
/* The command line. See fastrandd(8). */
#ifndef DAEMON_OPTIONS_H
#define DAEMON_OPTIONS_H

#include <stdbool.h>

#include "daemon/stats/clients.h"
#include "daemon/stats/listener.h"

/* A restart would not help with either, and fastrandd.service knows them. */
#define EXIT_USAGE 2
#define EXIT_NO_MODULE 3

struct options {
	const char *config; /* NULL for the default, which need not exist */
	const char *control; /* NULL for the module's node */
	const char *sysfs;
	const char *socket;
	gid_t stats_group; /* or NO_GROUP */
	uint64_t selftest_interval_ms;
	const char *listen[MAX_LISTENERS - 1];
	size_t listen_count;
	bool check_config;
};

/* Exits after --help, --version or a mistake. */
void options_parse(struct options *options, int argc, char **argv);

#endif
