/* SPDX-License-Identifier: MIT */
/* What can be told about a file of lines from its bytes. These functions are pure. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* "UTF-16LE" and the like if the text begins with that byte order mark, else NULL. */
const char *text_wide_encoding(const uint8_t *text, size_t len);
/* The length of the UTF-8 byte order mark at its start: 3 or 0. */
size_t text_bom_length(const uint8_t *text, size_t len);
/* Whether its first CR is followed by something other than LF. */
bool text_has_cr_endings(const uint8_t *text, size_t len);

#endif
