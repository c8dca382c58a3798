// SPDX-License-Identifier: MIT
#include "cli/commands/secrets/word.h"

#include <string.h>

#include "common/escape.h"

#define BLANKS " \t"

/* Not the C library's classes, with which a seed's words would differ between machines. */
static const struct {
	uint32_t first, last;
} untypeable[] = {
	/* Spaces, and the blank of Braille */
	{ 0x20, 0x20 },
	{ 0xa0, 0xa0 },
	{ 0x1680, 0x1680 },
	{ 0x2000, 0x200a },
	{ 0x202f, 0x202f },
	{ 0x205f, 0x205f },
	{ 0x2800, 0x2800 },
	{ 0x3000, 0x3000 },
	/* Unicode's Default_Ignorable_Code_Point: soft hyphen, joiners, direction marks, fillers */
	{ 0xad, 0xad },
	{ 0x61c, 0x61c },
	{ 0x115f, 0x1160 },
	{ 0x17b4, 0x17b5 },
	{ 0x180b, 0x180f },
	{ 0x200b, 0x200f },
	{ 0x202a, 0x202e },
	{ 0x2060, 0x206f },
	{ 0x3164, 0x3164 },
	{ 0xfe00, 0xfe0f },
	{ 0xfeff, 0xfeff },
	{ 0xffa0, 0xffa0 },
	{ 0x1bca0, 0x1bca3 },
	{ 0x1d173, 0x1d17a },
	{ 0xe0000, 0xe0fff },
	/* Accents stored apart from their letter, where a keyboard gives one character */
	{ 0x300, 0x36f },
	{ 0x3099, 0x309a },
	/* Private use, and specials such as the replacement character */
	{ 0xe000, 0xf8ff },
	{ 0xfff0, 0xffff },
	{ 0xf0000, 0x10ffff },
};

static size_t roll_length(const char *text)
{
	return text[0] >= '0' && text[0] <= '9' ? strspn(text, "0123456789-.") : 0;
}

char *word_strip(char *line)
{
	size_t len = strlen(line), roll;

	while (len && strchr(BLANKS, line[len - 1]))
		line[--len] = '\0';
	line += strspn(line, BLANKS);
	if (line[0] == '#' && strpbrk(line, BLANKS))
		return line + strlen(line);
	roll = roll_length(line);
	if (roll && strspn(line + roll, BLANKS))
		line += roll + strspn(line + roll, BLANKS);
	return line;
}

/*
 * Unquotes the first cell of @rest in place. @rest becomes NULL after the last. @delimiters are
 * narrowed to the first that is met.
 */
static char *take_cell(char **rest, char *delimiters)
{
	char *cell = *rest + strspn(*rest, " "), *out = cell;
	bool is_quoted = *cell == '"';
	char *in = cell + is_quoted;

	for (; *in && (is_quoted || !strchr(delimiters, *in)); in++) {
		if (is_quoted && *in == '"' && in[1] != '"') {
			is_quoted = false;
			continue;
		}
		in += is_quoted && *in == '"';
		*out++ = *in;
	}
	delimiters[0] = *in;
	delimiters[1] = '\0';
	*rest = *in ? in + 1 : NULL;
	*out = '\0';
	return word_strip(cell);
}

char *word_in_row(char *row)
{
	char delimiters[] = ",;\t", *word = NULL, *number = row + strlen(row);

	for (bool is_first = true; row; is_first = false) {
		char *cell = take_cell(&row, delimiters);

		if (cell[roll_length(cell)]) {
			if (word)
				return NULL;
			word = cell;
		} else if (*cell && !(is_first && row)) {
			/* Dice lists have words such as 1984, which follow their roll. */
			number = cell;
		}
	}
	return word ? word : number;
}

bool word_is_utf8(const char *word)
{
	uint32_t code_point;
	size_t len;

	while (*word && (len = text_decode(word, &code_point)))
		word += len;
	return !*word;
}

bool word_can_be_typed(const char *word)
{
	uint32_t code_point;

	for (size_t len; *word; word += len) {
		len = text_decode(word, &code_point);
		if (!len || !text_is_printable(code_point))
			return false;
		if (code_point > ' ' && code_point < 0x80)
			continue;
		for (size_t i = 0; i < sizeof(untypeable) / sizeof(*untypeable); i++) {
			if (code_point >= untypeable[i].first && code_point <= untypeable[i].last)
				return false;
		}
	}
	return true;
}
