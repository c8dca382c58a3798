/* SPDX-License-Identifier: MIT */
/* The word that one line of a list holds. Which words count is part of the seeded results. */
#ifndef CLI_WORD_H
#define CLI_WORD_H

#include <stdbool.h>

/* These two edit their text, and return a part of it, which is empty if there is no word. */

/* Drops blanks at the ends, a comment, and a roll of the dice, as in "11111 abacus". */
char *word_strip(char *line);
/* The word among the numbers and empty cells of a CSV row. NULL if there are several. */
char *word_in_row(char *row);

bool word_is_utf8(const char *word);
/* Whether someone who reads it can type the same bytes, as one word. */
bool word_can_be_typed(const char *word);

#endif
