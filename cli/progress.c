// SPDX-License-Identifier: MIT
#include "cli/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/clock.h"

#define FIRST_SHOWN_NS NS_PER_SECOND
#define REDRAW_NS (250 * NS_PER_MS)
#define LINE_SIZE 192
#define ERASE_REST_OF_LINE "\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool enabled, shown, answers_signal;
static atomic_bool line_requested;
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

static void compose(char line[LINE_SIZE], int64_t now, bool finished)
{
	double elapsed = (double)(now - started) / NS_PER_SECOND, so_far = (double)done;
	struct phrase rate = amount_phrase(so_far / elapsed);

	if (done && so_far <= total && !finished)
		snprintf(line, LINE_SIZE, "%s%s%s of %s (%d%%), %s/s, %s left", stage,
			 *stage ? ": " : "", amount_phrase(so_far).text, amount_phrase(total).text,
			 (int)(100 * so_far / total), rate.text,
			 time_phrase((total - so_far) * elapsed / so_far).text);
	else
		snprintf(line, LINE_SIZE, "%s in %s, %s/s", amount_phrase(so_far).text,
			 time_phrase(elapsed).text, rate.text);
}

static void draw(int64_t now, bool finished)
{
	struct winsize window;
	char line[LINE_SIZE];

	if (in_background())
		return;
	compose(line, now, finished);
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

void progress_start_stage(const char *name, double bytes, bool quiet)
{
	stage = name;
	done = 0;
	progress_start(bytes, PROGRESS_BYTES);
	enabled &= !quiet;
}

static void request_line(int number)
{
	(void)number;
	line_requested = true;
}

void progress_answer_sigusr1(void)
{
	struct sigaction requesting = { .sa_handler = request_line, .sa_flags = SA_RESTART };

	answers_signal = true;
	sigaction(SIGUSR1, &requesting, NULL);
}

static void print_requested_line(void)
{
	char line[LINE_SIZE];

	/* By the coarse clock no time may have passed yet. */
	compose(line, clock_ns(CLOCK_MONOTONIC), false);
	progress_erase();
	fprintf(stderr, "%s\n", line);
}

/* Drawn by those who do the work, not by a timer: a run held up by a pager leaves its screen be. */
void progress_add(uint64_t amount)
{
	int64_t now;

	if (!enabled && !answers_signal)
		return;
	now = clock_ns(CLOCK_MONOTONIC_COARSE);
	pthread_mutex_lock(&lock);
	done += amount;
	if (line_requested && atomic_exchange(&line_requested, false))
		print_requested_line();
	if (enabled && now >= next_redraw) {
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
