// SPDX-License-Identifier: MIT
#include "cli/commands/lines/weight.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "cli/commands/lines/options.h"
#include "cli/message.h"
#include "cli/parse.h"

#define MAX_WEIGHT_LEN 127

struct flag weight_flag = { "weight-field", 'w', "N",
			    "Field N, counted from 1, is each line's weight.\n"
			    "Fields end at a tab, or at -d",
			    NULL };

struct span {
	const char *start, *end;
};

static uint64_t wanted_field;
static char delimiter = '\t';
static bool has_quoting;

void weights_begin(bool is_csv)
{
	if (weight_flag.value)
		wanted_field = size_argument("field", weight_flag.value, 1, UINT32_MAX);
	if (delimiter_flag.value)
		delimiter = delimiter_flag.value[0];
	has_quoting = is_csv || delimiter != '\t';
}

static struct span trim(struct span span, const char *characters)
{
	while (span.start < span.end && *span.start && strchr(characters, *span.start))
		span.start++;
	while (span.start < span.end && span.end[-1] && strchr(characters, span.end[-1]))
		span.end--;
	return span;
}

/* As in CSV, a field that begins with a quote may hold delimiters. */
static const char *find_field_end(struct span rest)
{
	bool may_quote = has_quoting && rest.start < rest.end && *rest.start == '"';

	for (bool is_quoted = false; rest.start < rest.end; rest.start++) {
		is_quoted ^= may_quote && *rest.start == '"';
		if (*rest.start == delimiter && !is_quoted)
			break;
	}
	return rest.start;
}

/* Spaces line fields up, as uniq -c does, so a run of them is one delimiter. */
static bool find_field(struct span rest, struct span *field)
{
	for (uint64_t number = 1;; number++) {
		if (delimiter == ' ')
			rest = trim(rest, " ");
		*field = (struct span){ rest.start, find_field_end(rest) };
		if (number == wanted_field || field->end == rest.end)
			return number == wanted_field;
		rest.start = field->end + 1;
	}
}

double weigh_line(const struct line *line, const struct input *input)
{
	struct span whole = { (const char *)line->bytes,
			      (const char *)line->bytes + line->len - 1 };
	char text[MAX_WEIGHT_LEN + 1];
	struct span field;
	double weight;
	size_t len;

	if (!wanted_field)
		return 1;
	/* A spreadsheet saves a blank row as its delimiters. */
	if (trim(whole, (char[]){ ' ', '\t', '\r', delimiter, '\0' }).start == whole.end)
		return 0;
	if (!find_field(whole, &field))
		fail("line %" PRIu64 " of '%s' has no field %" PRIu64 "%s", line->number,
		     input->name, wanted_field,
		     delimiter_flag.value ? "" : "; fields end at a tab, or at -d");
	field = trim(field, " \t\r\"");
	len = (size_t)(field.end - field.start);
	*(char *)mempcpy(text, field.start, len < MAX_WEIGHT_LEN ? len : MAX_WEIGHT_LEN) = '\0';
	if (strlen(text) != len || !parse_real(text, &weight) || weight < 0)
		fail("line %" PRIu64
		     " of '%s' has the weight '%s', which is no number of 0 or more%s",
		     line->number, input->name, text,
		     line->number == 1 ? "; for a header, give --header" : "");
	if (weight == 0 && isdigit((unsigned char)text[strspn(text, "+-.0")]))
		fail("line %" PRIu64
		     " of '%s' has the weight '%s', which is too small for a double",
		     line->number, input->name, text);
	return weight;
}
