// SPDX-License-Identifier: MIT
#include "cli/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HUGE_EXPONENT 10000000 /* more than the zeros of any argument can make up for */

static const char too_large[] = "is too large: it overflows 64 bits";
const char parse_not_whole[] = "does not come to a whole number";

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static int lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* @digits * 2^@twos * 5^@fives, which holds any decimal fraction and any unit exactly. */
struct number {
	uint64_t digits;
	long twos, fives;
};

static void shift_point(struct number *number, long places)
{
	number->twos += places;
	number->fives += places;
}

/* Takes "12", "1.5" or ".5". Zeros at the end only move the point, so they cannot overflow. */
static const char *take_digits(const char **text, struct number *number)
{
	bool after_point = false, overflow = false;
	const char *at = *text;
	long zeros = 0;

	for (*number = (struct number){ 0 };; at++) {
		if (*at == '.' && !after_point && is_digit(at[1])) {
			after_point = true;
			continue;
		}
		if (!is_digit(*at))
			break;
		shift_point(number, -after_point);
		zeros++;
		if (*at == '0')
			continue;
		for (; zeros; zeros--)
			overflow |= __builtin_mul_overflow(number->digits, 10, &number->digits);
		overflow |= __builtin_add_overflow(number->digits, *at - '0', &number->digits);
	}
	if (at == *text)
		return "is not a number";
	*text = at;
	shift_point(number, zeros);
	if (overflow)
		return after_point ? "has too many digits" : too_large;
	return NULL;
}

/* Takes "e6" or "E-3", if there is one. An E before anything else is a unit. */
static void take_exponent(const char **text, struct number *number)
{
	const char *at = *text + 1;
	long exponent = 0, sign;

	if (lower(**text) != 'e')
		return;
	sign = *at == '-' ? -1 : 1;
	at += *at == '-' || *at == '+';
	for (; is_digit(*at); *text = ++at) {
		if (exponent < HUGE_EXPONENT)
			exponent = 10 * exponent + *at - '0';
	}
	shift_point(number, sign * exponent);
}

/* The unit is @base to the power of @power. */
static bool parse_unit(const char *unit, unsigned int *base, size_t *power)
{
	static const char prefixes[] = "kmgtpezyrq";
	const char *prefix;

	*base = 1024;
	*power = 0;
	if (!unit[0] || !strcmp(unit, "B"))
		return true;
	prefix = strchr(prefixes, lower(unit[0]));
	if (!prefix)
		return false;
	*power = (size_t)(prefix - prefixes) + 1;
	if (lower(unit[1]) == 'b' && !unit[2]) {
		*base = 1000;
		return true;
	}
	return !unit[1] || (lower(unit[1]) == 'i' && lower(unit[2]) == 'b' && !unit[3]);
}

static bool divide_exactly(uint64_t *value, unsigned int factor, long times)
{
	for (; times > 0 && *value; times--) {
		if (*value % factor)
			return false;
		*value /= factor;
	}
	return true;
}

static bool multiply_exactly(uint64_t *value, unsigned int factor, long times)
{
	for (; times > 0 && *value; times--) {
		if (__builtin_mul_overflow(*value, factor, value))
			return false;
	}
	return true;
}

/* An unsigned number, times 10^@decimals. */
static const char *parse_magnitude(const char *text, unsigned int decimals, uint64_t *magnitude)
{
	struct number number;
	const char *problem = take_digits(&text, &number);
	unsigned int base;
	size_t power;

	if (problem)
		return problem;
	take_exponent(&text, &number);
	if (text[0] == '.' || text[0] == ',')
		return "has a comma or a stray point (write 1000 or 1.5K)";
	if (!strcmp(text, "b"))
		return "is ambiguous, since coreutils reads b as 512 bytes (write B for bytes)";
	if (!parse_unit(text, &base, &power))
		return "has an unknown unit (use K, M, G, T, P or E, alone or with iB or B)";
	if (base == 1000)
		shift_point(&number, 3 * (long)power);
	else
		number.twos += 10 * (long)power;
	shift_point(&number, decimals);

	if (!divide_exactly(&number.digits, 2, -number.twos) ||
	    !divide_exactly(&number.digits, 5, -number.fives))
		return parse_not_whole;
	if (!multiply_exactly(&number.digits, 2, number.twos) ||
	    !multiply_exactly(&number.digits, 5, number.fives))
		return too_large;
	*magnitude = number.digits;
	return NULL;
}

const char *parse_fixed_point(const char *text, unsigned int decimals, struct integer *integer)
{
	bool minus = text[0] == '-';
	uint64_t magnitude;
	const char *problem =
		parse_magnitude(text + (minus || text[0] == '+'), decimals, &magnitude);

	if (problem)
		return problem;
	if (minus && magnitude > UINT64_C(1) << 63)
		return too_large;
	integer->negative = minus && magnitude;
	integer->bits = minus ? -magnitude : magnitude;
	return NULL;
}

/* Where a whole number is wanted, 1.000 is far more likely a thousand than one. */
static const char *refuse_grouping(const char *text)
{
	const char *point = strchr(text, '.');

	if (point && strlen(point + 1) == 3 && strspn(point + 1, "0123456789") == 3)
		return "is ambiguous, since a point may group thousands (write plain digits)";
	return NULL;
}

const char *parse_size(const char *text, uint64_t *size)
{
	if (text[0] == '-' && is_digit(text[1]))
		return "is negative";
	return refuse_grouping(text) ?: parse_magnitude(text, 0, size);
}

const char *parse_integer(const char *text, struct integer *integer)
{
	return refuse_grouping(text) ?: parse_fixed_point(text, 0, integer);
}

bool parse_real(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	/* strtod() would also take blanks, hexadecimal, "inf" and "nan". */
	return *text && !*end && !text[strspn(text, "0123456789+-.eE")] && isfinite(*value);
}

static int hex_value(char c)
{
	if (is_digit(c))
		return c - '0';
	return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

const char *parse_hex(const char *text, uint8_t *out, size_t *len)
{
	size_t digits;

	if (text[0] == '0' && lower(text[1]) == 'x')
		text += 2;
	for (digits = 0; text[digits]; digits++) {
		if (hex_value(text[digits]) < 0)
			return "has a character that is not a hexadecimal digit";
	}
	if (digits % 2)
		return "has an odd number of digits";
	*len = digits / 2;
	for (size_t i = 0; i < *len; i++)
		out[i] = (uint8_t)(hex_value(text[2 * i]) * 16 + hex_value(text[2 * i + 1]));
	return NULL;
}
