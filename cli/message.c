// SPDX-License-Identifier: MIT
#include "cli/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "cli/progress.h"
#include "common/escape.h"

#define MESSAGE_SIZE (2 * PATH_MAX)

void print_escaped(FILE *stream, const char *text)
{
	char escaped[TEXT_ESCAPED_SIZE(MESSAGE_SIZE)];

	text_escape(escaped, sizeof(escaped), text);
	fputs(escaped, stream);
}

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments)
{
	char line[MESSAGE_SIZE];

	vsnprintf(line, sizeof(line), format, arguments);
	progress_erase();
	fputs("fastrand: ", stderr);
	print_escaped(stderr, line);
	fputc('\n', stderr);
}

void warning(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(format, arguments);
	va_end(arguments);
	exit(EXIT_USAGE);
}

void fail_left_out(const char *job, const char *library, const char *package)
{
	fail("%s is left out, since fastrand was built without %s; install it (on Debian: sudo apt install %s) and build again",
	     job, library, package);
}
