// SPDX-License-Identifier: MIT
#include "cli/commands/lines/options.h"

#include <string.h>

#include "cli/message.h"
#include "cli/output.h"
#include "cli/parse.h"

struct flag header_flag = { "header", 'H', NULL, "Print the first record first; implies --csv",
			    NULL };
struct flag csv_flag = { "csv", 0, NULL,
			 "Keep lines together that a quoted cell spans;\n"
			 "a FILE named *.csv implies it",
			 NULL };
struct flag lines_flag = { "lines", 0, NULL, "Turn --csv off: every line stands alone", NULL };
struct flag delimiter_flag = { "delimiter", 'd', "CHAR", "Fields end at CHAR; implies --csv",
			       NULL };

uint64_t line_count_argument(const char *text)
{
	uint64_t count;

	text += strspn(text, " \t");
	text += *text == '+';
	if (*text && !text[strspn(text, "0123456789")] && parse_size(text, &count))
		return UINT64_MAX;
	return size_argument("count", text, 0, UINT64_MAX);
}

char *choose_as_shuf_does(const struct flag *flag, char *again)
{
	if (flag->letter == 'n')
		return line_count_argument(again) < line_count_argument(flag->value) ? again :
										       flag->value;
	return flag == &output_flag && !strcmp(again, flag->value) ? again : NULL;
}

static bool implies_csv(const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;

	/* Spaces part the counts of uniq -c from text in which a quote means nothing. */
	if (delimiter_flag.value && *delimiter_flag.value != ' ')
		return true;
	return header_flag.value || (extension && !strcasecmp(extension, ".csv"));
}

const char *requested_delimiters(const char *path)
{
	if (delimiter_flag.value && strlen(delimiter_flag.value) != 1)
		fail_usage("the delimiter '%s' is not one byte", delimiter_flag.value);
	if (csv_flag.value && zero_flag.value)
		fail_usage("give only one of --csv and -z");
	if (lines_flag.value || zero_flag.value || !(csv_flag.value || implies_csv(path)))
		return NULL;
	/* A writer quotes every cell that holds a quote, so which of these it uses does not matter. */
	return delimiter_flag.value ? delimiter_flag.value : ",;\t";
}
