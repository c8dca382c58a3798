// SPDX-License-Identifier: MIT
#include "common/escape.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>

/* iconv() needs no locale, and this pair is built into glibc and musl, static or not. */
size_t text_decode(const char *text, uint32_t *code_point)
{
	char *in = (char *)text, *out = (char *)code_point;
	size_t left, room = sizeof(*code_point);
	iconv_t decoder;

	/* A converter takes memory, which a message about the lack of it must not need. */
	*code_point = (unsigned char)*text;
	if (*code_point < 0x80)
		return 1;
	decoder = iconv_open("WCHAR_T", "UTF-8");
	if ((intptr_t)decoder == -1)
		return 0;
	left = strnlen(text, TEXT_MAX_CHARACTER_SIZE);
	iconv(decoder, &in, &left, &out, &room);
	iconv_close(decoder);
	/* glibc decodes past the end of Unicode. */
	return room || *code_point > TEXT_MAX_CODE_POINT ? 0 : (size_t)(in - text);
}

bool text_is_printable(uint32_t code_point)
{
	/* Some readers end a line at the line and paragraph separators. */
	return code_point >= ' ' && (code_point < 0x7f || code_point > 0x9f) &&
	       code_point != 0x2028 && code_point != 0x2029;
}

/* Of the printable character that @text begins with, or 0 if there is none. */
static size_t printable_length(const char *text)
{
	uint32_t code_point;
	size_t len = text_decode(text, &code_point);

	return len && text_is_printable(code_point) ? len : 0;
}

bool text_escape(char *out, size_t size, const char *in)
{
	while (*in) {
		size_t len = printable_length(in);
		size_t needed = len ? len : strlen("\\xNN");

		if (needed >= size)
			break;
		if (len)
			memcpy(out, in, len);
		else
			snprintf(out, size, "\\x%02x", (unsigned char)*in);
		in += len ? len : 1;
		out += needed;
		size -= needed;
	}
	*out = '\0';
	return !*in;
}
