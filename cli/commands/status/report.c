// SPDX-License-Identifier: MIT
#include "cli/commands/status/report.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

struct path report_path(const struct report *report, const char *format, ...)
{
	struct path below_root, path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(below_root.text, sizeof(below_root.text), format, arguments);
	va_end(arguments);
	if (snprintf(path.text, sizeof(path.text), "%s%s", report->root, below_root.text) >=
	    (int)sizeof(path.text))
		fail("cannot examine %s: %s", below_root.text, strerror(ENAMETOOLONG));
	return path;
}

bool report_has_file(const struct report *report, const char *path)
{
	return !access(report_path(report, "%s", path).text, F_OK);
}

json_t *string_or_null(const char *text)
{
	json_t *string = text && text[0] ? json_string(text) : NULL;

	return string ? string : json_null();
}

void report_finding(json_t *list, const char *id, const char *fix, const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "id", id, "message",
					      string_or_null(message), "fix", string_or_null(fix)));
}
