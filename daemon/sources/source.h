/* SPDX-License-Identifier: MIT */
/* One source of entropy: gathering a batch, testing it, and backing off after a failure. */
#ifndef DAEMON_SOURCE_H
#define DAEMON_SOURCE_H

#include "daemon/config/config.h"
#include "daemon/sources/health.h"
#include "daemon/sources/input.h"
#include "daemon/stats/status.h"

struct source {
	struct source_status status;
	const struct config *schedule;
	uint64_t due_ms;
	uint64_t backoff_ms; /* 0 unless the last batch failed */
	enum source_state logged_state;
	bool retired;

	struct health_limits limits;
	struct health_state health;
	bool passed_startup;
	uint8_t *batch;
	size_t filled;

	struct input input;
	bool opening;
	struct source *next;
};

/* @schedule must outlive the source. Returns NULL when out of memory. */
struct source *source_create(const struct source_config *config, const struct config *schedule);
/* Starts on a batch, or notes that the last one is still awaited, and sets @due_ms. */
void source_gather(struct source *source, uint64_t now_ms);
/* For a new source that reads what @predecessor did: other settings repair nothing. */
void source_inherit_failure(struct source *source, const struct source *predecessor);
/* Ends its feeding and wipes its samples. May be repeated, to cancel a read again. */
void source_retire(struct source *source);
/* Frees a retired source, unless a read may still write to it. */
bool source_try_free(struct source *source);

#endif
