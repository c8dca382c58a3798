/* SPDX-License-Identifier: MIT */
/* The syntax of one line of the configuration: a heading, a setting, or nothing. */
#ifndef DAEMON_CONFIG_LINE_H
#define DAEMON_CONFIG_LINE_H

#include <stdbool.h>

/* In bytes, without the blanks at either end. A comment line may be of any length. */
#define CONFIG_LINE_MAX 197

/* The pointers lead into @text, have no blanks at either end, and are NULL for what is absent. */
struct config_line {
	char *heading; /* between the brackets */
	char *key;
	char *value; /* still with its quotes and any # comment: see value_unquote() */
	char text[CONFIG_LINE_MAX + 1];
	char mistake[CONFIG_LINE_MAX + 64];
};

/* Parses the line at *@at and advances past it. Returns false with @line->mistake set. */
bool config_line_take(const char **at, const char *end, struct config_line *line);

#endif
