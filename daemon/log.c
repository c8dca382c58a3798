// SPDX-License-Identifier: MIT
#include "daemon/log.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/outbox.h"
#include "common/escape.h"

#define RAW_SIZE 1024
#define LINE_SIZE (TEXT_ESCAPED_SIZE(RAW_SIZE) + 16)

static struct outbox outbox;
static bool to_journal;

/* JOURNAL_STREAM is inherited, so it counts only if it names our standard error. */
static bool writing_to_journal(void)
{
	const char *stream = getenv("JOURNAL_STREAM");
	struct stat info;
	char ours[48];

	if (!stream || fstat(STDERR_FILENO, &info))
		return false;
	snprintf(ours, sizeof(ours), "%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
	return strcmp(stream, ours) == 0;
}

static void format_line(char line[LINE_SIZE], int priority, const char *text)
{
	if (to_journal)
		snprintf(line, LINE_SIZE, "<%d>%s\n", priority, text);
	else
		snprintf(line, LINE_SIZE, "fastrandd: %s\n", text);
}

/* Not through stdio: exit() would wait for the lock that a blocked writer holds. */
static void write_line(const char *line)
{
	while (*line) {
		ssize_t written = write(STDERR_FILENO, line, strlen(line));

		if (written > 0)
			line += written;
		else if (written < 0 && errno == EAGAIN)
			poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, -1);
		else if (written == 0 || errno != EINTR)
			return;
	}
}

static void deliver_line(const char *line, uint64_t dropped)
{
	if (dropped) {
		char text[80], notice[LINE_SIZE];

		snprintf(text, sizeof(text), "%ju lines were dropped while the log was not read",
			 (uintmax_t)dropped);
		format_line(notice, LOG_WARNING, text);
		write_line(notice);
	}
	write_line(line);
}

void log_init(void)
{
	to_journal = writing_to_journal();
}

int log_start_thread(void)
{
	return outbox_start(&outbox, deliver_line);
}

void log_drain(uint64_t deadline_ms)
{
	outbox_drain(&outbox, deadline_ms);
}

void log_line(int priority, const char *format, ...)
{
	char raw[RAW_SIZE], text[TEXT_ESCAPED_SIZE(RAW_SIZE)], line[LINE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	text_escape(text, sizeof(text), raw);
	format_line(line, priority, text);

	if (outbox.started)
		outbox_post(&outbox, line);
	else
		write_line(line);
}
