/* SPDX-License-Identifier: MIT */
/* libc's decoders depend on the locale or allocate, and a library may do neither to its host. */
#ifndef LIB_UTF8_H
#define LIB_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define UTF8_MAX_CODE_POINT 0x10ffff

/* Returns the character's length, or 0 for what RFC 3629 forbids. It never reads past a NUL. */
static inline size_t utf8_decode(const char *text, uint32_t *code_point)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	size_t len = *bytes < 0x80 ? 1 : *bytes < 0xe0 ? 2 : *bytes < 0xf0 ? 3 : 4;
	uint32_t value = len == 1 ? *bytes : *bytes & 0x7f >> len;

	if ((*bytes & 0xc0) == 0x80 || *bytes >= 0xf8)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3f);
	}
	if (value < least[len] || value > UTF8_MAX_CODE_POINT ||
	    (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*code_point = value;
	return len;
}

#endif
