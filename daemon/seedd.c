// SPDX-License-Identifier: MIT
/*
 * Each source has its own clock and at most one request in flight, and yields at most one batch an
 * interval. So a blocked source holds up nobody, and one that is always ready costs no more than
 * any other.
 */
#include "daemon/seedd.h"

#include <string.h>
#include <sys/param.h>

#include "daemon/control.h"
#include "daemon/sources/source.h"
#include "daemon/util.h"

#define CANCEL_RETRY_MS 1000

static struct config running;
static struct source *sources[CONFIG_MAX_SOURCES];
static size_t source_count;
/* Sources that a reload removed, kept until their reads end. */
static struct source *retired;
static uint64_t cancel_again_ms;

static struct source *find_source(const struct source_config *wanted)
{
	for (size_t i = 0; i < source_count; i++) {
		const struct source_config *have = &sources[i]->status.config;

		if (strcmp(have->name, wanted->name) == 0 && strcmp(have->path, wanted->path) == 0)
			return sources[i];
	}
	return NULL;
}

static struct source *keep_or_create_source(const struct source_config *wanted)
{
	struct source *old = find_source(wanted), *source;

	if (old && old->status.config.min_entropy == wanted->min_entropy &&
	    old->status.config.sample_bits == wanted->sample_bits)
		return old;
	source = source_create(wanted, &running);
	if (source && old)
		source_inherit_failure(source, old);
	return source;
}

/* Retires those of @old that are not among @kept. */
static void retire_others(struct source **old, size_t old_count, struct source **kept,
			  size_t kept_count)
{
	for (size_t i = 0; i < old_count; i++) {
		size_t at = 0;

		while (at < kept_count && kept[at] != old[i])
			at++;
		if (at < kept_count)
			continue;
		source_retire(old[i]);
		old[i]->next = retired;
		retired = old[i];
	}
}

bool seedd_configure(const struct config *config)
{
	struct source *wanted[CONFIG_MAX_SOURCES];
	size_t count = 0;

	for (size_t i = 0; i < config->source_count; i++) {
		const struct source_config *source = &config->sources[i];

		if (!source->enabled)
			continue;
		wanted[count] = keep_or_create_source(source);
		if (!wanted[count]) {
			retire_others(wanted, count, sources, source_count);
			return false;
		}
		count++;
	}

	retire_others(sources, source_count, wanted, count);
	running = *config;
	for (source_count = 0; source_count < count; source_count++) {
		sources[source_count] = wanted[source_count];
		sources[source_count]->due_ms = 0;
	}
	return true;
}

static void sweep_retired(uint64_t now_ms)
{
	struct source **link = &retired;
	bool cancel = now_ms >= cancel_again_ms;

	while (*link) {
		struct source *source = *link, *next = source->next;

		if (source_try_free(source)) {
			*link = next;
			continue;
		}
		if (cancel)
			source_retire(source);
		link = &source->next;
	}
	if (cancel)
		cancel_again_ms = now_ms + CANCEL_RETRY_MS;
}

uint64_t seedd_run(void)
{
	uint64_t now_ms = monotonic_ms(), next_ms = UINT64_MAX;

	sweep_retired(now_ms);
	for (size_t i = 0; i < source_count; i++) {
		if (sources[i]->due_ms <= now_ms)
			source_gather(sources[i], now_ms);
		next_ms = MIN(next_ms, sources[i]->due_ms);
	}
	return retired ? MIN(next_ms, cancel_again_ms) : next_ms;
}

void seedd_describe(struct status *status)
{
	status->interval_ms = running.interval_ms;
	status->feeds = *control_status();
	status->source_count = source_count;
	for (size_t i = 0; i < source_count; i++)
		status->sources[i] = sources[i]->status;
}

void seedd_stop(void)
{
	retire_others(sources, source_count, NULL, 0);
	source_count = 0;
}
