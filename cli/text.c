// SPDX-License-Identifier: MIT
#include "cli/text.h"

#include <string.h>

static const struct wide_encoding {
	const char *name;
	const char *bom;
	size_t width;
} wide_encodings[] = {
	/* UTF-32LE's mark begins with that of UTF-16LE. */
	{ "UTF-32LE", "\xff\xfe\0\0", 4 },
	{ "UTF-32BE", "\0\0\xfe\xff", 4 },
	{ "UTF-16LE", "\xff\xfe", 2 },
	{ "UTF-16BE", "\xfe\xff", 2 },
};

static bool starts_with(const uint8_t *text, size_t len, const char *prefix, size_t prefix_len)
{
	return len >= prefix_len && !memcmp(text, prefix, prefix_len);
}

const char *text_wide_encoding(const uint8_t *text, size_t len)
{
	const size_t count = sizeof(wide_encodings) / sizeof(*wide_encodings);

	for (size_t i = 0; i < count; i++) {
		if (starts_with(text, len, wide_encodings[i].bom, wide_encodings[i].width))
			return wide_encodings[i].name;
	}
	return NULL;
}

size_t text_bom_length(const uint8_t *text, size_t len)
{
	return starts_with(text, len, "\xef\xbb\xbf", 3) ? 3 : 0;
}

bool text_has_cr_endings(const uint8_t *text, size_t len)
{
	const uint8_t *first = len ? memchr(text, '\r', len - 1) : NULL;

	return first && first[1] != '\n';
}
