// SPDX-License-Identifier: MIT
#include "cli/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define MAX_EDITS 2
#define MIN_SHARED_START 2

static bool same_letter(char typed, char meant)
{
	return tolower((unsigned char)typed) == meant;
}

/* An edit drops, adds or changes a letter, or swaps two neighbours. */
static bool is_within(const char *word, const char *end, const char *name, size_t edits)
{
	while (word < end && same_letter(*word, *name)) {
		word++;
		name++;
	}
	if (word == end || !*name)
		return (size_t)(end - word) + strlen(name) <= edits;
	if (!edits--)
		return false;
	if (word + 1 < end && same_letter(word[0], name[1]) && same_letter(word[1], name[0]) &&
	    is_within(word + 2, end, name + 2, edits))
		return true;
	return is_within(word + 1, end, name, edits) || is_within(word, end, name + 1, edits) ||
	       is_within(word + 1, end, name + 1, edits);
}

void spelling_consider(struct spelling *spelling, const char *name)
{
	const char *word = spelling->word;
	size_t len = spelling->len, distance = 0;
	size_t shorter = len < strlen(name) ? len : strlen(name);
	/* Two edits would turn almost any short word into any other. */
	size_t allowed = shorter > 2 * MAX_EDITS ? MAX_EDITS : 1;

	while (distance <= allowed && !is_within(word, word + len, name, distance))
		distance++;
	/* Further away, only a name that is cut short or spelt out counts: shuf, integer. */
	if (distance > allowed &&
	    (shorter < MIN_SHARED_START || strncasecmp(word, name, shorter) != 0))
		return;
	if (!spelling->nearest || distance < spelling->distance) {
		spelling->nearest = name;
		spelling->distance = distance;
	}
}
