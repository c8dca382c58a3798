// SPDX-License-Identifier: MIT
#include "daemon/sources/source.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>

#include "daemon/control.h"
#include "daemon/sources/cpu.h"
#include "daemon/log.h"
#include "daemon/config/value.h"

/*
 * A whole number of test windows, so that no sample is fed before its window has passed. The first
 * batch is thereby the start-up test as well.
 */
#define BATCH_SIZE HEALTH_STARTUP_SAMPLES

static void wipe_batch(struct source *source)
{
	explicit_bzero(source->batch, BATCH_SIZE);
	source->filled = 0;
}

static void restart_tests(struct source *source)
{
	wipe_batch(source);
	explicit_bzero(&source->health, sizeof(source->health));
	source->passed_startup = false;
}

PRINTF_LIKE(3, 4)
static void set_state(struct source *source, enum source_state state, const char *format, ...)
{
	struct source_status *status = &source->status;
	char delay[VALUE_TEXT_SIZE];
	va_list args;

	/* Only a batch that passes ends a failure, lest silence or an unplugged device hide it. */
	if (status->state == SOURCE_FAILED && state != SOURCE_FAILED && state != SOURCE_OK)
		return;

	va_start(args, format);
	vsnprintf(status->detail, sizeof(status->detail), format, args);
	va_end(args);
	status->state = state;

	/* A slow source waits in every round: that is no news. */
	if (state == SOURCE_WAITING)
		return;
	if (state == SOURCE_FAILED)
		log_warning("source %s: failed: %s; next try in %s", status->config.name,
			    status->detail, value_format_duration(delay, source->backoff_ms));
	else if (state != source->logged_state)
		log_info("source %s: %s%s%s", status->config.name, source_state_names[state],
			 *status->detail ? ": " : "", status->detail);
	source->logged_state = state;
}

static void set_aside(struct source *source, const char *cause)
{
	const struct config *schedule = source->schedule;

	restart_tests(source);
	source->backoff_ms =
		MIN(source->backoff_ms ? 2 * source->backoff_ms : schedule->interval_ms,
		    schedule->max_backoff_ms);
	source->due_ms = monotonic_ms() + source->backoff_ms;
	source->status.failures++;
	set_state(source, SOURCE_FAILED, "%s", cause);
}

static void set_waiting(struct source *source, const char *what)
{
	set_state(source, SOURCE_WAITING, "%s", what);
}

static bool test_and_feed(struct source *source)
{
	enum health_result result =
		health_test(&source->limits, &source->health, source->batch, source->filled);

	if (result != HEALTH_PASSED) {
		/* Or a repaired source would fail once more for every batch that it had queued. */
		input_discard(&source->input, source->batch, BATCH_SIZE);
		source->status.health_failures++;
		set_aside(source, result == HEALTH_REPETITION ? "repetition count test" :
								"adaptive proportion test");
		return false;
	}
	source->passed_startup = true;
	source->backoff_ms = 0;
	if (control_feed(source->batch, source->filled)) {
		source->status.bytes += source->filled;
		source->status.last_success = time(NULL);
	}
	wipe_batch(source);
	set_state(source, SOURCE_OK, "%s", "");
	return true;
}

static void on_end_of_file(struct source *source)
{
	if (S_ISFIFO(source->input.type)) {
		set_waiting(source, "the FIFO has no writer");
		return;
	}
	if (source->filled && source->passed_startup && !test_and_feed(source))
		return;

	if (source->filled)
		set_state(source, SOURCE_EXHAUSTED,
			  "end of file after %zu of the %d bytes that the start-up test needs",
			  source->filled, BATCH_SIZE);
	else
		set_state(source, SOURCE_EXHAUSTED, "end of file");
	/* A terminal that has hung up works again only once it is opened again. */
	if (S_ISCHR(source->input.type))
		input_close(&source->input);
}

static void on_error(struct source *source, int err)
{
	if (err == EAGAIN || err == EINTR) {
		set_waiting(source, "no data yet");
		return;
	}
	input_close(&source->input);
	/* A hwrng node with no hardware behind it opens, and then reads ENODEV. */
	if (err == ENOENT || err == ENODEV || err == ENXIO) {
		restart_tests(source);
		set_state(source, SOURCE_MISSING, "%s", strerror(err));
	} else {
		set_aside(source, strerror(err));
	}
}

/* Takes what a read returned. Returns whether the batch needs more. */
static bool take(struct source *source, ssize_t result)
{
	if (result < 0) {
		on_error(source, (int)-result);
	} else if (result == 0) {
		on_end_of_file(source);
	} else {
		source->filled += result;
		if (source->filled < BATCH_SIZE)
			return true;
		test_and_feed(source);
	}
	return false;
}

static void read_input(struct source *source)
{
	int err = input_read(&source->input, source->batch + source->filled,
			     BATCH_SIZE - source->filled);

	if (err)
		on_error(source, -err);
}

static void gather_file(struct source *source)
{
	struct input *input = &source->input;
	int err;

	if (input->request.pending) {
		set_waiting(source, "no data yet");
		/* Its writer may have made a new FIFO, which only opening it again would show. */
		if (!source->opening && S_ISFIFO(input->type))
			loop_cancel(&input->request);
	} else if (S_ISCHR(input->type)) {
		/* A device stays open, since opening one can reset it. */
		read_input(source);
	} else {
		err = input_open(input);
		source->opening = !err;
		if (err)
			on_error(source, -err);
	}
}

static void on_input(void *owner, ssize_t result)
{
	struct source *source = owner;
	bool opened = source->opening && result == 0;

	source->opening = false;
	if (source->retired)
		return;
	if (source->input.replaced)
		restart_tests(source);
	source->input.replaced = false;
	if (S_ISFIFO(source->input.type) && (result == -ECANCELED || result == -EINTR))
		gather_file(source);
	else if (opened || take(source, result))
		read_input(source);
}

static ssize_t read_getrandom(void *out, size_t len)
{
	ssize_t got = getrandom(out, len, GRND_NONBLOCK);

	return got < 0 ? -errno : got;
}

void source_gather(struct source *source, uint64_t now_ms)
{
	enum source_kind kind = source->status.config.kind;
	uint8_t *rest = source->batch + source->filled;
	size_t len = BATCH_SIZE - source->filled;

	source->due_ms = now_ms + source->schedule->interval_ms;
	if (kind == SOURCE_FILE)
		gather_file(source);
	else if (take(source,
		      kind == SOURCE_CPU ? cpu_read_seed(rest, len) : read_getrandom(rest, len)))
		set_waiting(source, "no data yet");
}

struct source *source_create(const struct source_config *config, const struct config *schedule)
{
	struct source *source = calloc(1, sizeof(*source));

	if (!source)
		return NULL;
	source->batch =
		mmap(NULL, BATCH_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (source->batch == MAP_FAILED) {
		free(source);
		return NULL;
	}
	/* Out of core dumps, and out of swap where the limit on locked memory allows. */
	madvise(source->batch, BATCH_SIZE, MADV_DONTDUMP);
	mlock(source->batch, BATCH_SIZE);

	source->status.config = *config;
	source->schedule = schedule;
	source->limits = health_limits_for(config->min_entropy, config->sample_bits);
	source->input.path = source->status.config.path;
	source->input.done = on_input;
	source->input.owner = source;
	return source;
}

void source_inherit_failure(struct source *source, const struct source *predecessor)
{
	struct source_config config = source->status.config;

	if (predecessor->status.state != SOURCE_FAILED)
		return;
	source->status = predecessor->status;
	source->status.config = config;
}

void source_retire(struct source *source)
{
	source->retired = true;
	restart_tests(source);
	if (source->input.request.pending)
		loop_cancel(&source->input.request);
}

bool source_try_free(struct source *source)
{
	if (source->input.request.pending)
		return false;
	input_close(&source->input);
	wipe_batch(source);
	munmap(source->batch, BATCH_SIZE);
	free(source);
	return true;
}
