// SPDX-License-Identifier: MIT
#include "cli/phrase.h"

#include <stdio.h>

#define UNITS 7

static struct phrase scaled_phrase(double amount, double step, const char *const units[UNITS])
{
	struct phrase phrase;
	size_t power = 0;

	for (; amount >= step && power + 1 < UNITS; power++)
		amount /= step;
	snprintf(phrase.text, sizeof(phrase.text), "%.*f%s", power || amount != (int)amount, amount,
		 units[power]);
	return phrase;
}

struct phrase bytes_phrase(double bytes)
{
	static const char *const units[] = { " B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB" };

	return scaled_phrase(bytes, 1024, units);
}

struct phrase count_phrase(double count)
{
	static const char *const units[] = { "", "k", "M", "G", "T", "P", "E" };

	return scaled_phrase(count, 1000, units);
}

struct phrase time_phrase(double seconds)
{
	const double day = 86400;
	struct phrase phrase;

	if (seconds >= 4 * day) {
		snprintf(phrase.text, sizeof(phrase.text), "%.3g days", seconds / day);
	} else {
		unsigned int whole = (unsigned int)seconds;

		snprintf(phrase.text, sizeof(phrase.text), "%u:%02u:%02u", whole / 3600,
			 whole / 60 % 60, whole % 60);
	}
	return phrase;
}
