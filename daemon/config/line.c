// SPDX-License-Identifier: MIT
#include "daemon/config/line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "daemon/config/value.h"
#include "daemon/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

PRINTF_LIKE(2, 3) static bool refuse_line(struct config_line *line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(line->mistake, sizeof(line->mistake), format, args);
	va_end(args);
	return false;
}

/* The length of @prefix if the text at @at starts with it, else 0. */
static size_t match_prefix(const char *at, const char *end, const char *prefix)
{
	size_t len = strlen(prefix);

	return (size_t)(end - at) >= len && memcmp(at, prefix, len) == 0 ? len : 0;
}

/* The length of the blank at @at, else 0. Text pasted from a web page brings no-break spaces. */
static size_t match_blank(const char *at, const char *end)
{
	if (at < end && (*at == ' ' || *at == '\t' || *at == '\v' || *at == '\f'))
		return 1;
	return match_prefix(at, end, NO_BREAK_SPACE);
}

/* Copies without blanks at either end. Every blank but a tab becomes a space. */
static bool copy_text(struct config_line *line, const char *at, const char *end)
{
	size_t len = 0, kept = 0, skip;

	if (memchr(at, '\0', end - at))
		return refuse_line(line, "NUL byte: save the file as UTF-8 text, not UTF-16");
	/* Joining files puts a byte order mark at the start of any line. */
	while ((skip = match_blank(at, end) ?: match_prefix(at, end, BYTE_ORDER_MARK)))
		at += skip;
	if (at < end && (*at == '#' || *at == ';'))
		at = end;

	for (; at < end; len++) {
		size_t blank = match_blank(at, end);

		if (len < CONFIG_LINE_MAX)
			line->text[len] = (char)(blank && *at != '\t' ? ' ' : *at);
		if (!blank)
			kept = len + 1;
		at += blank ?: 1;
	}
	if (kept > CONFIG_LINE_MAX)
		return refuse_line(line, "the line is longer than %d bytes", CONFIG_LINE_MAX);
	line->text[kept] = '\0';
	return true;
}

static char *trim_blanks(char *text)
{
	size_t len = strlen(text);

	while (len && strchr(BLANKS, text[len - 1]))
		text[--len] = '\0';
	return text + strspn(text, BLANKS);
}

static bool split_heading(struct config_line *line)
{
	char *rest = strchr(line->text, ']');

	if (!rest)
		return refuse_line(line, "the heading has no closing ]");
	*rest++ = '\0';
	rest = trim_blanks(rest);
	if (*rest && *rest != '#' && *rest != ';')
		return refuse_line(line, "text after the heading: %s", rest);
	line->heading = trim_blanks(line->text + 1);
	return true;
}

static bool split_setting(struct config_line *line)
{
	char *at;

	/* A ; after a blank starts a comment even in quotes. Files in use may depend on that. */
	for (at = line->text; *at; at++) {
		if (strchr(BLANKS, at[0]) && at[1] == ';')
			break;
	}
	*at = '\0';

	at = strpbrk(line->text, "=:");
	if (!at)
		return refuse_line(line, "expected KEY = VALUE, a [heading] or a # comment");
	*at = '\0';
	line->key = trim_blanks(line->text);
	line->value = trim_blanks(at + 1);
	return true;
}

bool config_line_take(const char **at, const char *end, struct config_line *line)
{
	const char *start = *at, *stop = start;

	while (stop < end && *stop != '\n' && *stop != '\r')
		stop++;
	*at = stop + (match_prefix(stop, end, "\r\n") ?: stop < end);

	*line = (struct config_line){ 0 };
	if (!copy_text(line, start, stop))
		return false;
	if (line->text[0] == '[')
		return split_heading(line);
	return !line->text[0] || split_setting(line);
}
