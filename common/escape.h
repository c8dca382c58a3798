/* SPDX-License-Identifier: MIT */
/* Turns arbitrary bytes into one line of valid UTF-8, for the command and the daemon alike. */
#ifndef COMMON_ESCAPE_H
#define COMMON_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A buffer of this size holds the escaped form of any string that fits in @size. */
#define TEXT_ESCAPED_SIZE(size) (4 * (size))

#define TEXT_MAX_CODE_POINT 0x10ffff
#define TEXT_MAX_CHARACTER_SIZE 4

/* Reads the first character of @text. Returns its length, or 0 if it is not valid UTF-8. */
size_t text_decode(const char *text, uint32_t *code_point);
/* False for what could end a line or drive a terminal. */
bool text_is_printable(uint32_t code_point);

/*
 * Copies @in to @out, writing control characters and invalid UTF-8 as \xNN. Returns false if
 * @size, at least 1, cut it short, which is never within a character. Escaping twice changes
 * nothing more.
 */
bool text_escape(char *out, size_t size, const char *in);

#endif
