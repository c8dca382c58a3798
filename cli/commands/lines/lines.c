// SPDX-License-Identifier: MIT
#include "cli/commands/lines/lines.h"

#include <string.h>

#include "cli/message.h"
#include "cli/output.h"
#include "cli/text.h"

/* It stays in the level 2 cache between the kernel's copy and the search for endings. */
#define WINDOW_SIZE ((size_t)128 << 10)
#define LONGEST_MARK 4

static struct input *source;
static struct buffer window;
/* Offsets in the window: of the next line, of what is yet to be searched, and of the end. */
static size_t next, searched, filled;
/* The byte before the ending of the latest line, or -1 before the first. */
static int before_ending = -1;
static bool is_at_end;

static size_t skip_mark(const struct input *input, const uint8_t *text, size_t len)
{
	if (zero_flag.value)
		return 0;
	input_refuse_wide_text(input, text, len);
	return text_bom_length(text, len);
}

static void warn_of_cr_endings(const struct input *input, const uint8_t *text, size_t len)
{
	if (!zero_flag.value && text_has_cr_endings(text, len))
		warning("'%s' has CR but no LF, so it counts as one line; convert it with: tr '\\r' '\\n'",
			input->name);
}

size_t lines_load(struct input *input, struct buffer *text)
{
	const char *ending;
	size_t start;

	input_load(input, text, 0);
	start = skip_mark(input, text->data, text->len);
	warn_of_cr_endings(input, text->data, text->len);
	if (zero_flag.value) {
		if (text->len && text->data[text->len - 1])
			*(char *)buffer_extend(text, 1) = '\0';
		return 0;
	}
	ending = text_missing_ending(text->data + start, text->len - start);
	memcpy(buffer_extend(text, strlen(ending)), ending, strlen(ending));
	return start;
}

/* Moves the unfinished line to the front, and reads more behind it. False at the end. */
static bool read_more(void)
{
	size_t got;

	if (next)
		memmove(window.data, window.data + next, filled - next);
	filled -= next;
	searched -= next;
	next = 0;
	if (window.len - filled < WINDOW_SIZE / 2)
		buffer_extend(&window, WINDOW_SIZE);
	/* A terminal would wait again after its end. */
	got = is_at_end ? 0 : input_read(source, window.data + filled, window.len - filled);
	filled += got;
	is_at_end = !got;
	return got;
}

const char *lines_open(struct input *input)
{
	source = input;
	input_open(input);
	while (filled < LONGEST_MARK && read_more())
		;
	next = searched = skip_mark(input, window.data, filled);
	return next ? "\xef\xbb\xbf" : "";
}

static bool end_last_line(struct line *line)
{
	if (!filled)
		return false;
	if (before_ending < 0)
		warn_of_cr_endings(source, window.data, filled);
	if (!zero_flag.value && before_ending == '\r')
		window.data[filled++] = '\r';
	window.data[filled++] = (uint8_t)line_ending();
	*line = (struct line){ window.data, filled };
	next = searched = filled;
	return true;
}

bool lines_next(struct line *line)
{
	const uint8_t *end;

	while (!(end = memchr(window.data + searched, line_ending(), filled - searched))) {
		searched = filled;
		if (!read_more())
			return end_last_line(line);
	}
	line->bytes = window.data + next;
	line->len = (size_t)(end - line->bytes) + 1;
	before_ending = line->len > 1 ? end[-1] : 0;
	next = searched = next + line->len;
	return true;
}
