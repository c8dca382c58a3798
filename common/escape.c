// SPDX-License-Identifier: MIT
#include "common/escape.h"

#include <stdio.h>
#include <string.h>

#include "lib/utf8.h"

bool text_is_printable(uint32_t code_point)
{
	/* Some readers end a line at the line and paragraph separators. */
	return code_point >= ' ' && (code_point < 0x7f || code_point > 0x9f) &&
	       code_point != 0x2028 && code_point != 0x2029;
}

size_t text_printable_length(const char *text)
{
	uint32_t code_point;
	size_t len = utf8_decode(text, &code_point);

	return len && text_is_printable(code_point) ? len : 0;
}

bool text_escape(char *out, size_t size, const char *in)
{
	while (*in) {
		size_t len = text_printable_length(in);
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
