// SPDX-License-Identifier: MIT
#include "cli/commands/lines/lines.h"

#include <inttypes.h>
#include <string.h>

#include "cli/message.h"
#include "cli/output.h"
#include "cli/text.h"

/* It stays in the level 2 cache between the kernel's copy and the search for endings. */
#define WINDOW_SIZE ((size_t)128 << 10)
#define LONGEST_MARK 4
#define LONGEST_ENDING 2

static struct input *source;
static const char *delimiters;
static struct buffer window;
/* Offsets in the window: of the next record, of what is yet to be searched, and of the end. */
static size_t next, searched, filled;
static uint64_t lines_read;
/* The line on which the quote that is still open began, or 0. */
static uint64_t open_quote;
static bool is_at_end, has_records, last_had_crlf;

/* Moves the unfinished record to the front, and reads more behind it. False at the end. */
static bool read_more(void)
{
	size_t got;

	/* A terminal would wait again after its end. */
	if (is_at_end)
		return false;
	if (next)
		memmove(window.data, window.data + next, filled - next);
	filled -= next;
	searched -= next;
	next = 0;
	if (window.len - filled < WINDOW_SIZE / 2)
		buffer_extend(&window, WINDOW_SIZE);
	got = input_read(source, window.data + filled, window.len - filled);
	filled += got;
	is_at_end = !got;
	return got;
}

static const char *skip_mark(void)
{
	if (zero_flag.value)
		return "";
	input_refuse_wide_text(source, window.data, filled);
	next = searched = text_bom_length(window.data, filled);
	return next ? "\xef\xbb\xbf" : "";
}

const char *lines_open(struct input *input, const char *cell_delimiters)
{
	source = input;
	delimiters = cell_delimiters;
	input_open(input);
	while (filled < LONGEST_MARK && read_more())
		;
	return skip_mark();
}

const char *lines_load(struct input *input, const char *cell_delimiters)
{
	source = input;
	delimiters = cell_delimiters;
	input_load(input, &window, 0);
	filled = window.len;
	is_at_end = true;
	buffer_extend(&window, LONGEST_ENDING);
	return skip_mark();
}

/* Gives the last line the ending of the record before it. False if there is no such line. */
static bool end_last_line(size_t start)
{
	if (start == filled)
		return false;
	if (!zero_flag.value && !has_records &&
	    text_has_cr_endings(window.data + next, filled - next))
		warning("'%s' ends its lines in CR alone, so it counts as one line; convert it with: tr '\\r' '\\n'",
			source->name);
	if (!zero_flag.value && last_had_crlf)
		window.data[filled++] = '\r';
	window.data[filled++] = (uint8_t)line_ending();
	return true;
}

/* Reads on until the line that begins at `searched` has its ending. NULL if there is no line. */
__attribute__((noinline)) static const uint8_t *read_to_ending(void)
{
	size_t earlier = searched - next; /* the record's other lines, wherever it moves */
	const uint8_t *end;

	do {
		searched = filled;
		if (!read_more() && !end_last_line(next + earlier))
			return NULL;
	} while (!(end = memchr(window.data + searched, line_ending(), filled - searched)));
	return end;
}

/* Moves `searched` past one more line. False at the end. */
static inline bool find_line(void)
{
	const uint8_t *end = memchr(window.data + searched, line_ending(), filled - searched);

	if (!end)
		end = read_to_ending();
	if (!end)
		return false;
	searched = (size_t)(end - window.data) + 1;
	lines_read++;
	return true;
}

static bool parts_cells(uint8_t byte)
{
	return byte == '\r' || byte == '\n' || (byte && strchr(delimiters, byte));
}

static _Noreturn void refuse_open_quote(void)
{
	fail("the quote on line %" PRIu64
	     " of '%s' never closes; if this is no CSV file, give --lines",
	     open_quote, source->name);
}

/* The line ends in LF, so a byte follows each quote. As in spreadsheets, 5" is plain text. */
static void follow_quotes(const uint8_t *line, const uint8_t *end)
{
	for (const uint8_t *at = line; (at = memchr(at, '"', (size_t)(end - at))); at++) {
		if (!open_quote) {
			if (at == line || parts_cells(at[-1]))
				open_quote = lines_read;
		} else if (at[1] == '"') {
			at++;
		} else if (open_quote == lines_read ||
			   parts_cells(at[1 + strspn((const char *)at + 1, " ")])) {
			open_quote = 0;
		} else {
			/* It opens a later record's cell, which a stray quote would swallow. */
			refuse_open_quote();
		}
	}
}

/* Takes in more lines while a quote is open. Out of line, since most records have no quote. */
__attribute__((noinline)) static void finish_record(void)
{
	for (size_t followed = 0;;) {
		follow_quotes(window.data + next + followed, window.data + searched);
		if (!open_quote)
			return;
		followed = searched - next;
		if (!find_line())
			refuse_open_quote();
	}
}

bool lines_next(struct line *line)
{
	if (!find_line())
		return false;
	line->number = lines_read;
	if (delimiters && memchr(window.data + next, '"', searched - next))
		finish_record();
	line->bytes = window.data + next;
	line->len = searched - next;
	has_records = true;
	last_had_crlf = line->len > 1 && line->bytes[line->len - 2] == '\r';
	next = searched;
	return true;
}
