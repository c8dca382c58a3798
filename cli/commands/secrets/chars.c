// SPDX-License-Identifier: MIT
#include "cli/commands/secrets/chars.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>
#include <wchar.h>

#include "cli/buffer.h"
#include "cli/generator.h"
#include "cli/message.h"
#include "common/escape.h"

#define FIRST_SURROGATE 0xd800
#define LAST_SURROGATE 0xdfff

struct flag chars_flag = { "chars", 0, "SET",
			   "Draw from SET, which may hold ranges and\n"
			   "classes, as a-f0-9 and [:alnum:] do",
			   NULL };
struct flag length_flag = { "length", 'l', "N", "Make each one N characters long", NULL };

/* The command never sets a locale, so these hold ASCII alone. */
static const struct {
	const char *name;
	int (*holds)(int);
} classes[] = {
	{ "[:alnum:]", isalnum }, { "[:alpha:]", isalpha },   { "[:digit:]", isdigit },
	{ "[:graph:]", isgraph }, { "[:lower:]", islower },   { "[:punct:]", ispunct },
	{ "[:upper:]", isupper }, { "[:xdigit:]", isxdigit },
};

static struct buffer code_points, seen;

static void add_character(uint32_t code_point)
{
	if (seen.data[code_point / 8] >> code_point % 8 & 1)
		return;
	if (!text_is_printable(code_point))
		fail_usage("--chars takes in U+%04X, which cannot be printed", code_point);
	seen.data[code_point / 8] |= 1 << code_point % 8;
	*(uint32_t *)buffer_extend(&code_points, sizeof(code_point)) = code_point;
}

static const char *add_class(const char *text)
{
	for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
		if (strncmp(text, classes[i].name, strlen(classes[i].name)) != 0)
			continue;
		for (int c = 0; c < 128; c++)
			if (classes[i].holds(c))
				add_character((uint32_t)c);
		return text + strlen(classes[i].name);
	}
	fail_usage(
		"--chars has an unknown class at '%s'; use alnum, alpha, digit, graph, lower, punct, upper or xdigit",
		text);
}

static const char *take_character(const char *text, uint32_t *code_point)
{
	size_t len;

	if (*text == '\\') {
		if (!ispunct((unsigned char)*++text))
			fail_usage(
				"in --chars, a backslash goes before punctuation, as in \\- or \\\\");
	}
	len = text_decode(text, code_point);
	if (!len)
		fail_usage("--chars is not valid UTF-8");
	return text + len;
}

static const char *add_range(const char *text)
{
	uint32_t first, last;
	const char *end = take_character(text, &first);

	last = first;
	if (end[0] == '-' && end[1] && strncmp(end + 1, "[:", 2) != 0)
		end = take_character(end + 1, &last);
	if (last < first)
		fail_usage("the range '%.*s' runs backwards; write a hyphen itself as \\-",
			   (int)(end - text), text);
	for (uint32_t code_point = first; code_point <= last; code_point++)
		if (code_point < FIRST_SURROGATE || code_point > LAST_SURROGATE)
			add_character(code_point);
	return end;
}

static char *encode_code_points(void)
{
	static struct buffer text;
	/* No character is longer in UTF-8 than its code point is. */
	size_t left = code_points.len, room = left;
	char *in = (char *)code_points.data, *out = buffer_extend(&text, room + 1);
	iconv_t encoder = iconv_open("UTF-8", "WCHAR_T");

	if ((intptr_t)encoder == -1 || iconv(encoder, &in, &left, &out, &room))
		fail("cannot encode the characters as UTF-8: %s", strerror(errno));
	iconv_close(encoder);
	return (char *)text.data;
}

char *chars_expand(const char *set)
{
	/* Or the brackets of a regular expression would silently join the alphabet. */
	if (set[0] == '[' && set[1] != ':' && set[strlen(set) - 1] == ']')
		fail_usage(
			"--chars takes no brackets round its set; write a bracket itself as \\[");
	buffer_extend(&seen, TEXT_MAX_CODE_POINT / 8 + 1);
	while (*set)
		set = strncmp(set, "[:", 2) ? add_range(set) : add_class(set);
	return encode_code_points();
}

/* The ends of a range are mostly of one kind. 0 is for ASCII's other characters. */
static int kind_of(uint32_t code_point)
{
	if (code_point >= 0x80)
		return 'u';
	return isdigit(code_point) ? '0' :
	       islower(code_point) ? 'a' :
	       isupper(code_point) ? 'A' :
				     0;
}

/* Not so where the alphabet spells out their neighbours, as abc-def and 789-abc do. */
static bool look_like_ends(uint32_t first, uint32_t last, const wchar_t *alphabet)
{
	uint32_t low = first < last ? first : last, high = first < last ? last : first;
	bool has_before = wcschr(alphabet, (wchar_t)low - 1);
	bool has_after = wcschr(alphabet, (wchar_t)low + 1);

	if (kind_of(first) && kind_of(first) == kind_of(last))
		return low + 1 == high ? !has_before : !has_after;
	if (first > last || has_before || has_after)
		return false;
	return (kind_of(first) && kind_of(last)) || (first <= '!' && last == '~');
}

bool chars_look_like_a_set(const char *alphabet)
{
	static struct buffer decoded;
	wchar_t *wide = buffer_extend(&decoded, (strlen(alphabet) + 1) * sizeof(*wide));
	const char *class = strstr(alphabet, "[:");
	size_t count = 0, len;

	for (uint32_t code_point; *alphabet && (len = text_decode(alphabet, &code_point));
	     alphabet += len)
		wide[count++] = (wchar_t)code_point;
	for (size_t i = 1; i + 1 < count; i++) {
		if (wide[i] == '-' && look_like_ends(wide[i - 1], wide[i + 1], wide))
			return true;
	}
	return class && strstr(class, ":]");
}

const struct fastrand_alphabet *chars_to_alphabet(const char *characters)
{
	static struct fastrand_alphabet *alphabet;
	char message[FASTRAND_ERROR_SIZE];
	int error = fastrand_alphabet_new(&alphabet, characters, message, sizeof(message));

	if (error == -ENOMEM)
		fail("%s", message);
	if (error)
		fail_usage("%s", message);
	return alphabet;
}

size_t requested_length(size_t usual, size_t min)
{
	if (!length_flag.value)
		return usual;
	return (size_t)size_argument("length", length_flag.value, min, MAX_LENGTH);
}

size_t draw_characters(struct fastrand_rng *rng, char *out, size_t size,
		       const struct fastrand_alphabet *alphabet, size_t length)
{
	ssize_t len = fastrand_rng_nanoid(rng, out, size, alphabet, length);

	if (len < 0)
		fail("cannot draw characters: %s", fastrand_strerror((int)len));
	return (size_t)len;
}
