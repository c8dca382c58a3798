// SPDX-License-Identifier: MIT
#include "daemon/config/value.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/util.h"

#define BILLION 1000000000ULL
#define SECOND_MS 1000ULL
#define DAY_MS (86400 * SECOND_MS)
#define DIGITS "0123456789"

struct decimal {
	uint64_t whole; /* stops growing past a billion, which is out of every range */
	uint64_t billionths;
};

/* Largest first. The first name is the one printed. */
static const struct {
	uint64_t ms;
	const char *names;
} time_units[] = {
	{ DAY_MS, "d day days" },
	{ 3600 * SECOND_MS, "h hr hrs hour hours" },
	{ 60 * SECOND_MS, "min m mins minute minutes" },
	{ SECOND_MS, "s sec secs second seconds" },
	{ 1, "ms msec millisecond milliseconds" },
};

/* Whether the @len bytes at @word are one of the space-separated @choices, in any case. */
static bool is_one_of(const char *word, size_t len, const char *choices)
{
	while (*choices) {
		size_t choice_len = strcspn(choices, " ");

		if (choice_len == len && strncasecmp(word, choices, len) == 0)
			return true;
		choices += choice_len;
		choices += strspn(choices, " ");
	}
	return false;
}

/* Advances @text past a decimal number and the blanks after it. */
static bool take_decimal(const char **text, struct decimal *number)
{
	const char *at = *text + (**text == '+');
	size_t digits = 0;

	*number = (struct decimal){ 0 };
	for (; isdigit((unsigned char)*at); at++, digits++) {
		if (number->whole <= BILLION)
			number->whole = number->whole * 10 + (*at - '0');
	}
	if (*at == '.') {
		uint64_t place = BILLION;

		for (at++; isdigit((unsigned char)*at); at++, digits++) {
			place /= 10;
			number->billionths += place * (*at - '0');
		}
	}
	*text = at + strspn(at, BLANKS);
	return digits > 0;
}

/* Advances @text past a unit and the blanks after it. Returns its milliseconds, or 0. */
static uint64_t take_time_unit(const char **text)
{
	const char *word = *text;
	size_t len = strcspn(word, BLANKS DIGITS);

	*text = word + len + strspn(word + len, BLANKS);
	for (size_t i = 0; i < ARRAY_SIZE(time_units); i++) {
		if (is_one_of(word, len, time_units[i].names))
			return time_units[i].ms;
	}
	return 0;
}

const char *value_parse_duration(const char *text, uint64_t *ms)
{
	static const char out_of_range[] = "must be from 1ms to 7d";
	uint64_t total = 0;
	bool first = true;

	do {
		struct decimal number;
		uint64_t unit;

		if (!take_decimal(&text, &number))
			return "expected a duration such as 30s, 5min or 1.5h";
		unit = first && !*text ? SECOND_MS : take_time_unit(&text);
		if (!unit)
			return "expected a unit (ms, s, min, h or d) after each number, as in 1.5h";
		total += number.whole * unit + number.billionths * unit / BILLION;
		if (total > 7 * DAY_MS)
			return out_of_range;
		first = false;
	} while (*text);

	if (!total)
		return out_of_range;
	*ms = total;
	return NULL;
}

static bool parse_bits(const char *text, struct decimal *bits)
{
	return take_decimal(&text, bits) && (!*text || is_one_of(text, strlen(text), "bit bits"));
}

const char *value_parse_entropy(const char *text, uint64_t *nanobits)
{
	struct decimal bits;
	uint64_t value;

	if (!parse_bits(text, &bits))
		return "expected bits per sample, such as 4 or 0.5";
	value = bits.whole * NANOBITS_PER_BIT + bits.billionths;
	if (value < NANOBITS_PER_BIT / 1000 || value > 8 * NANOBITS_PER_BIT)
		return "must be from 0.001 to 8 bits per sample";
	*nanobits = value;
	return NULL;
}

const char *value_parse_sample_bits(const char *text, unsigned int *bits)
{
	struct decimal number;

	if (!parse_bits(text, &number) || number.billionths || number.whole < 1 || number.whole > 8)
		return "expected a whole number from 1 to 8";
	*bits = number.whole;
	return NULL;
}

const char *value_parse_bool(const char *text, bool *value)
{
	if (is_one_of(text, strlen(text), "yes y true on 1"))
		*value = true;
	else if (is_one_of(text, strlen(text), "no n false off 0"))
		*value = false;
	else
		return "expected yes or no";
	return NULL;
}

const char *value_parse_address(const char *text, union inet_address *address)
{
	static const char malformed[] =
		"expected a numeric ADDRESS:PORT, such as 127.0.0.1:9746 or [::1]:9746";
	const char *colon = strrchr(text, ':');
	char host[INET6_ADDRSTRLEN];
	unsigned long port;
	bool bracketed;
	size_t len;

	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, DIGITS)])
		return malformed;
	port = strtoul(colon + 1, NULL, 10);
	if (port > UINT16_MAX)
		return "the port must be at most 65535";

	bracketed = text[0] == '[' && colon[-1] == ']';
	len = colon - text - (bracketed ? 2 : 0);
	if (len >= sizeof(host))
		return malformed;
	memcpy(host, text + bracketed, len);
	host[len] = '\0';

	memset(address, 0, sizeof(*address));
	if (bracketed) {
		address->v6.sin6_family = AF_INET6;
		address->v6.sin6_port = htons(port);
		return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1 ? NULL : malformed;
	}
	address->v4.sin_family = AF_INET;
	address->v4.sin_port = htons(port);
	return inet_pton(AF_INET, host, &address->v4.sin_addr) == 1 ? NULL : malformed;
}

const char *value_unquote(char *text)
{
	size_t len = 0;

	if (text[0] == '"' || text[0] == '\'') {
		const char *end = strchr(text + 1, text[0]), *rest;

		if (!end)
			return "no closing quote (a ; after a space starts a comment even in quotes)";
		rest = end + 1 + strspn(end + 1, BLANKS);
		if (*rest && *rest != '#' && *rest != ';')
			return "text after the closing quote";
		len = end - text - 1;
		memmove(text, text + 1, len);
	} else {
		while (text[len] && !(text[len] == '#' && (!len || strchr(BLANKS, text[len - 1]))))
			len++;
		while (len && strchr(BLANKS, text[len - 1]))
			len--;
	}
	text[len] = '\0';
	return NULL;
}

char *value_format_duration(char out[VALUE_TEXT_SIZE], uint64_t ms)
{
	size_t i = 0;

	while (ms % time_units[i].ms)
		i++;
	snprintf(out, VALUE_TEXT_SIZE, "%" PRIu64 "%.*s", ms / time_units[i].ms,
		 (int)strcspn(time_units[i].names, " "), time_units[i].names);
	return out;
}

char *value_format_entropy(char out[VALUE_TEXT_SIZE], uint64_t nanobits)
{
	snprintf(out, VALUE_TEXT_SIZE, "%.10g", (double)nanobits / NANOBITS_PER_BIT);
	return out;
}
