// SPDX-License-Identifier: MIT
#include "cli/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "cli/progress.h"

void print_escaped(FILE *stream, const char *text)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c < ' ' || *c == 0x7f)
			fprintf(stream, "\\x%02x", *c);
		else if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* U+0080 to U+009F */
			fprintf(stream, "\\xc2\\x%02x", *++c);
		else
			fputc(*c, stream);
	}
}

__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list arguments)
{
	char line[2 * PATH_MAX];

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
