// SPDX-License-Identifier: MIT
#include "cli/progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/clock.h"

#define FIRST_SHOWN_NS NS_PER_SECOND
#define REDRAW_NS (250 * NS_PER_MS)
#define ERASE_REST_OF_LINE "\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool enabled, shown;
static enum progress_unit unit;
static const char *stage = "";
static double total;
static uint64_t done;
static int64_t started, next_redraw;

static struct phrase amount_phrase(double amount)
{
	return unit == PROGRESS_BYTES ? bytes_phrase(amount) : count_phrase(amount);
}

/* A job in the background must not write over the shell's prompt. */
static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

static void draw(int64_t now, bool finished)
{
	double elapsed = (double)(now - started) / NS_PER_SECOND, so_far = (double)done;
	struct phrase rate = amount_phrase(so_far / elapsed);
	struct winsize window;
	char line[192];

	if (in_background())
		return;
	if (total && done && !finished)
		snprintf(line, sizeof(line), "%s%s%s of %s (%d%%), %s/s, %s left", stage,
			 *stage ? ": " : "", amount_phrase(so_far).text, amount_phrase(total).text,
			 (int)(100 * so_far / total), rate.text,
			 time_phrase((total - so_far) * elapsed / so_far).text);
	else
		snprintf(line, sizeof(line), "%s in %s, %s/s", amount_phrase(so_far).text,
			 time_phrase(elapsed).text, rate.text);
	/* A line that wraps cannot be drawn over. */
	if (!ioctl(STDERR_FILENO, TIOCGWINSZ, &window) && window.ws_col &&
	    window.ws_col <= sizeof(line))
		line[window.ws_col - 1] = '\0';
	fprintf(stderr, "\r%s" ERASE_REST_OF_LINE "%s", line, finished ? "\n" : "");
	fflush(stderr);
	shown = !finished;
}

void progress_start(double new_total, enum progress_unit new_unit)
{
	enabled = isatty(STDERR_FILENO);
	total = new_total;
	unit = new_unit;
	started = clock_ns(CLOCK_MONOTONIC_COARSE);
	next_redraw = started + FIRST_SHOWN_NS;
}

void progress_start_stage(const char *name, double bytes)
{
	stage = name;
	done = 0;
	progress_start(bytes, PROGRESS_BYTES);
}

/* Drawn by those who do the work, not by a timer: a run held up by a pager leaves its screen be. */
void progress_add(uint64_t amount)
{
	int64_t now;

	if (!enabled)
		return;
	now = clock_ns(CLOCK_MONOTONIC_COARSE);
	pthread_mutex_lock(&lock);
	done += amount;
	if (now >= next_redraw) {
		next_redraw = now + REDRAW_NS;
		draw(now, false);
	}
	pthread_mutex_unlock(&lock);
}

void progress_finish(void)
{
	if (shown)
		draw(clock_ns(CLOCK_MONOTONIC_COARSE), true);
}

void progress_erase(void)
{
	if (shown && !in_background())
		fputs("\r" ERASE_REST_OF_LINE, stderr);
	shown = false;
}
