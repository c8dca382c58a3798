// SPDX-License-Identifier: MIT
#include "daemon/stats/status.h"

#include <pthread.h>
#include <string.h>

#include "daemon/stats/module.h"
#include "daemon/util.h"
#include "daemon/config/value.h"
#include "common/escape.h"
#include "common/sysfs.h"

#define OVERDUE_INTERVALS 3
#define OVERDUE_GRACE_MS 2000

const char *const source_state_names[SOURCE_STATE_COUNT] = {
	[SOURCE_STARTING] = "starting",	  [SOURCE_OK] = "ok",
	[SOURCE_WAITING] = "waiting",	  [SOURCE_MISSING] = "missing",
	[SOURCE_EXHAUSTED] = "exhausted", [SOURCE_FAILED] = "failed",
};

static const char *const selftest_result_names[] = {
	[SELFTEST_NOT_YET] = NULL,    [SELFTEST_PASSED] = "passed",
	[SELFTEST_FAILED] = "failed", [SELFTEST_UNSUPPORTED] = "unsupported",
	[SELFTEST_ERROR] = "error",
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct status published;

static void copy_locked(struct status *to, const struct status *from)
{
	pthread_mutex_lock(&lock);
	memcpy(to, from,
	       offsetof(struct status, sources) + from->source_count * sizeof(from->sources[0]));
	pthread_mutex_unlock(&lock);
}

void status_publish(const struct status *status)
{
	copy_locked(&published, status);
}

void status_fetch(struct status *status)
{
	copy_locked(status, &published);
}

size_t status_count_files(void)
{
	size_t count = 0;

	pthread_mutex_lock(&lock);
	for (size_t i = 0; i < published.source_count; i++)
		count += published.sources[i].config.kind == SOURCE_FILE;
	pthread_mutex_unlock(&lock);
	return count;
}

const char *status_problem(const struct status *status, const char *sysfs)
{
	char verdict[SYSFS_TEXT_SIZE];

	/* Someone else may have asked for the test. */
	sysfs_read_text(sysfs, "class/misc/fastrand/selftest", verdict);
	if (status->selftest.result == SELFTEST_FAILED || !strcmp(verdict, "failed"))
		return "a cipher of the module failed its self-test";
	if (status->feeds.failing)
		return "the control node refused the last feed";
	if (!status->feeds.count)
		return "no source has delivered yet";
	if (monotonic_ms() - status->feeds.last_ms >
	    OVERDUE_INTERVALS * status->interval_ms + OVERDUE_GRACE_MS)
		return "no source has delivered for three intervals";
	return NULL;
}

static json_t *time_or_null(time_t time)
{
	return time ? json_integer(time) : json_null();
}

static json_t *source_document(const struct source_status *source)
{
	char path[TEXT_ESCAPED_SIZE(sizeof(source->config.path))];

	text_escape(path, sizeof(path), source->config.path);
	/* clang-format off */
	return json_pack("{ss ss ss? ss? sf sI sI sI so}",
		"name", source->config.name,
		"state", source_state_names[source->state],
		"detail", *source->detail ? source->detail : NULL,
		"path", *path ? path : NULL,
		"min_entropy", (double)source->config.min_entropy / NANOBITS_PER_BIT,
		"bytes", (json_int_t)source->bytes,
		"failures", (json_int_t)source->failures,
		"health_failures", (json_int_t)source->health_failures,
		"last_success", time_or_null(source->last_success));
	/* clang-format on */
}

json_t *status_document(const struct status *status, const char *sysfs)
{
	const char *problem = status_problem(status, sysfs);
	json_t *sources = json_array();

	for (size_t i = 0; i < status->source_count; i++)
		json_array_append_new(sources, source_document(&status->sources[i]));
	/* clang-format off */
	return json_pack("{ss sb ss? ss sf sb sI sI so ss? sf so so}",
		"version", FASTRAND_VERSION,
		"healthy", !problem,
		"problem", problem,
		"io", status->io_backend,
		"interval", (double)status->interval_ms / 1000,
		"reload_failed", status->reload_failed,
		"feeds", (json_int_t)status->feeds.count,
		"feed_errors", (json_int_t)status->feeds.errors,
		"last_feed", time_or_null(status->feeds.last),
		"selftest", selftest_result_names[status->selftest.result],
		"selftest_interval", (double)status->selftest.interval_ms / 1000,
		"module", module_document(sysfs),
		"sources", sources);
	/* clang-format on */
}
