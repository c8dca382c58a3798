/* SPDX-License-Identifier: MIT */
/* What the main thread publishes, and the JSON document made from it. */
#ifndef DAEMON_STATUS_H
#define DAEMON_STATUS_H

#include <jansson.h>
#include <time.h>

#include "daemon/config/config.h"

enum source_state {
	SOURCE_STARTING,
	SOURCE_OK,
	SOURCE_WAITING,
	SOURCE_MISSING,
	SOURCE_EXHAUSTED,
	SOURCE_FAILED,
	SOURCE_STATE_COUNT
};

extern const char *const source_state_names[SOURCE_STATE_COUNT];

struct source_status {
	struct source_config config;
	enum source_state state;
	char detail[96];
	uint64_t bytes;
	uint64_t failures;
	uint64_t health_failures;
	time_t last_success; /* 0 if never */
};

struct feed_status {
	uint64_t count;
	uint64_t errors;
	bool failing;
	time_t last; /* 0 if never */
	uint64_t last_ms; /* the same moment on the monotonic clock */
};

enum selftest_result {
	SELFTEST_NOT_YET,
	SELFTEST_PASSED,
	SELFTEST_FAILED,
	SELFTEST_UNSUPPORTED,
	SELFTEST_ERROR
};

struct selftest_status {
	enum selftest_result result; /* of the last request */
	uint64_t interval_ms;
};

struct status {
	const char *io_backend;
	bool reload_failed;
	uint64_t interval_ms;
	struct feed_status feeds;
	struct selftest_status selftest;
	size_t source_count;
	struct source_status sources[CONFIG_MAX_SOURCES];
};

/* The lock between these two is held only for a copy, so no reader can delay a feed. */
void status_publish(const struct status *status);
void status_fetch(struct status *status);
/* How many of the published sources read a file. */
size_t status_count_files(void);

/* NULL while the module works and is being fed, and otherwise what is wrong. */
const char *status_problem(const struct status *status, const char *sysfs);

/* The document behind /status and /metrics. NULL when out of memory. */
json_t *status_document(const struct status *status, const char *sysfs);

#endif
