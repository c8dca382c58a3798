/* SPDX-License-Identifier: MIT */
/* One-line messages on standard error, and the exit statuses that go with them. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stdio.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

#define EXIT_USAGE 2

PRINTF_LIKE(1) void warning(const char *format, ...);
/* These exit, which wipes every buffer: call them only while no other thread runs. */
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void fail_usage(const char *format, ...);
/* For a @job that needs a @library which the build lacked. @package is Debian's name for it. */
_Noreturn void fail_left_out(const char *job, const char *library, const char *package);

/* Prints through text_escape(), so that others' text cannot add a line or drive a terminal. */
void print_escaped(FILE *stream, const char *text);

#endif
