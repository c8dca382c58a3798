/* SPDX-License-Identifier: MIT */
/* The configuration file. See fastrandd.conf(5). */
#ifndef DAEMON_CONFIG_H
#define DAEMON_CONFIG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CONFIG_DEFAULT_PATH "/etc/fastrand/fastrandd.conf"
#define CONFIG_MAX_SOURCES 32

enum source_kind {
	SOURCE_GETRANDOM,
	SOURCE_CPU,
	SOURCE_FILE
};

struct source_config {
	char name[128]; /* already escaped, so that distinct names stay distinct in any output */
	char path[256];
	enum source_kind kind;
	uint64_t min_entropy; /* nanobits per sample */
	unsigned int sample_bits;
	bool enabled;
};

struct config {
	uint64_t interval_ms;
	uint64_t max_backoff_ms;
	size_t source_count;
	struct source_config sources[CONFIG_MAX_SOURCES];
};

struct config_error {
	unsigned int line; /* 0 if the fault is not on one line */
	char cause[512];
};

/* A pure function of @text. On failure it returns false, and @config is unusable. */
bool config_parse(const char *text, size_t len, struct config *config, struct config_error *error);

/* Reads @path, or if NULL the default file, which need not exist. Logs what is wrong. */
bool config_load(const char *path, struct config *config);

/* Writes the effective settings, as a configuration file. */
void config_print(const struct config *config, FILE *out);

#endif
