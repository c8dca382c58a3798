// SPDX-License-Identifier: MIT
/* Where libc can judge a text, it does, so that wrong refusals show as well as wrong values. */
#include "parsers.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <gmp.h>
#include <locale.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include <fastrand.h>
#include "cli/parse.h"
#include "daemon/config/config.h"
#include "daemon/config/value.h"
#include "common/escape.h"

#define require(condition) ((condition) ? (void)0 : broken(#condition, __LINE__))
#define NUMBER "\\+?([0-9]+\\.?[0-9]*|\\.[0-9]+)[ \t]*"
#define WEEK_MS (7 * 86400000.0L)

static const char *current_text;

static _Noreturn void broken(const char *condition, int line)
{
	fprintf(stderr, "%s:%d: %s is false for \"", __FILE__, line, condition);
	for (const unsigned char *at = (const unsigned char *)current_text; *at; at++)
		fprintf(stderr, *at >= ' ' && *at < 0x7f ? "%c" : "\\x%02x", *at);
	fputs("\"\n", stderr);
	abort();
}

/* Ignores letter case. Each use compiles its pattern once. */
#define matches(text, pattern)                                                   \
	({                                                                       \
		static regex_t compiled;                                         \
		static bool ready;                                               \
		ready = ready || !regcomp(&compiled, "^" pattern "$",            \
					  REG_EXTENDED | REG_ICASE | REG_NOSUB); \
		!regexec(&compiled, text, 0, NULL, 0);                           \
	})

/* The value of a size without a sign, worked out by GMP. False if it has none that fits. */
static bool exact_size(const char *text, uint64_t *size)
{
	static const char prefixes[] = "KMGTPEZYRQ";
	char digits[1024], *unit = (char *)text;
	long exponent = 0;
	size_t count = 0;
	mpz_t value, power;
	bool valid;

	if (!matches(text, "([0-9]+|[0-9]*\\.[0-9]+)(e[-+]?[0-9]+)?(B|[KMGTPEZYRQ](i?B)?)?") ||
	    matches(text, ".*\\.[0-9]{3}"))
		return false;
	for (; isdigit(*unit) || *unit == '.'; unit++) {
		if (*unit != '.')
			digits[count++] = *unit;
		exponent -= memchr(text, '.', unit - text) != NULL;
	}
	if (matches(unit, "e[-+]?[0-9].*"))
		exponent += lround(fmax(-2000, fmin(2000, (double)strtol(unit + 1, &unit, 10))));
	for (; count > 1 && digits[count - 1] == '0'; count--)
		exponent++;
	digits[count] = '\0';

	mpz_init_set_str(value, digits, 10);
	mpz_init_set_ui(power, 1);
	valid = mpz_sizeinbase(value, 2) <= 64 && strcmp(unit, "b") != 0;
	if (*unit && toupper(*unit) != 'B')
		mpz_ui_pow_ui(power, strlen(unit) == 2 ? 1000 : 1024,
			      strchr(prefixes, toupper(*unit)) - prefixes + 1);
	mpz_mul(value, value, power);
	mpz_ui_pow_ui(power, 10, labs(exponent));
	valid = valid && (exponent >= 0 || mpz_divisible_p(value, power));
	(exponent >= 0 ? mpz_mul : mpz_tdiv_q)(value, value, power);
	valid = valid && mpz_sizeinbase(value, 2) <= 64;
	if (valid)
		*size = mpz_get_ui(value);
	mpz_clears(value, power, NULL);
	return valid;
}

static bool check_size(const char *text)
{
	uint64_t size = 7, expected = 7;
	bool valid = exact_size(text, &expected);

	require(!parse_size(text, &size) == valid);
	require(size == expected);
	return valid;
}

static bool check_integer(const char *text)
{
	bool minus = *text == '-', valid;
	struct integer integer;
	uint64_t magnitude = 0;

	valid = exact_size(text + (minus || *text == '+'), &magnitude);
	valid = valid && (!minus || magnitude <= UINT64_C(1) << 63);
	require(!parse_integer(text, &integer) == valid);
	require(!valid || integer.bits == (minus ? -magnitude : magnitude));
	require(!valid || integer.negative == (minus && magnitude));
	return valid;
}

static bool check_hex(const char *text)
{
	bool valid = matches(text, "(0x)?([0-9a-f]{2})*");
	const char *digits = text + (strncasecmp(text, "0x", 2) ? 0 : 2);
	uint8_t *bytes = malloc(strlen(text) / 2);
	size_t len = 0;

	require(!parse_hex(text, bytes, &len) == valid);
	require(!valid || 2 * len == strlen(digits));
	for (size_t i = 0; i < len; i++)
		require(bytes[i] ==
			strtoul((char[3]){ digits[2 * i], digits[2 * i + 1] }, NULL, 16));
	free(bytes);
	return valid;
}

static long double unit_ms(const char *unit)
{
	if (!strncasecmp(unit, "ms", 2) || !strncasecmp(unit, "mil", 3))
		return 1;
	switch (tolower(*unit)) {
	case 'd':
		return 86400000;
	case 'h':
		return 3600000;
	case 'm':
		return 60000;
	}
	return 1000;
}

static bool check_duration(const char *text)
{
	bool valid =
		matches(text, "(" NUMBER "|(" NUMBER "(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|"
			      "secs?|seconds?|ms|msec|milliseconds?)[ \t]*)+)");
	long double sum = 0, slack = 0;
	char printed[VALUE_TEXT_SIZE];
	uint64_t ms, again;

	valid = valid && !matches(text, ".*[a-z][.+].*");
	/* The parser rounds each term down to a millisecond. */
	for (char *at = (char *)text; valid && *at; slack += 1.1L) {
		long double number = strtold(at, &at);

		sum += number * unit_ms(at + strspn(at, " \t"));
		at += strcspn(at, "+.0123456789");
	}
	if (value_parse_duration(text, &ms)) {
		require(!valid || sum < 1 + slack || sum > WEEK_MS);
		return false;
	}
	require(valid && ms >= 1 && ms <= WEEK_MS && fabsl(sum - ms) <= slack);
	require(!value_parse_duration(value_format_duration(printed, ms), &again) && again == ms);
	return true;
}

static bool check_entropy(const char *text)
{
	bool valid = matches(text, NUMBER "(bits?)?");
	long double expected = strtold(text, NULL) * NANOBITS_PER_BIT;
	/* The parser rounds down to a nanobit, and strtold can round a long run of nines up. */
	const long double slack = 1.001L;
	char printed[VALUE_TEXT_SIZE];
	uint64_t nanobits, again;
	unsigned int bits;

	if (!value_parse_sample_bits(text, &bits))
		require(valid && bits >= 1 && bits <= 8 && fabsl(expected - bits * 1e9L) <= slack);
	if (value_parse_entropy(text, &nanobits)) {
		require(!valid || expected < 1e6L + 1 || expected > 8e9L);
		return false;
	}
	require(valid && nanobits >= 1e6L && nanobits <= 8e9L &&
		fabsl(expected - nanobits) <= slack);
	require(!value_parse_entropy(value_format_entropy(printed, nanobits), &again));
	require(again == nanobits);
	return true;
}

static bool check_address(const char *text)
{
	char host[INET6_ADDRSTRLEN], rest;
	union inet_address address, expected;
	bool valid = matches(text, "([0-9.]+|\\[[0-9a-f:.]+]):[0-9]+");
	unsigned long number = valid ? strtoul(strrchr(text, ':') + 1, NULL, 10) : 0;

	memset(&expected, 0, sizeof(expected));
	if (valid && sscanf(text, "[%45[^]]%c", host, &rest) == 2 && rest == ']') {
		expected.v6.sin6_family = AF_INET6;
		expected.v6.sin6_port = htons(number);
		valid = inet_pton(AF_INET6, host, &expected.v6.sin6_addr);
	} else {
		expected.v4.sin_family = AF_INET;
		expected.v4.sin_port = htons(number);
		valid = valid && sscanf(text, "%45[^:]", host) == 1 &&
			inet_pton(AF_INET, host, &expected.v4.sin_addr);
	}
	valid = valid && number <= UINT16_MAX;
	require(!value_parse_address(text, &address) == valid);
	require(!valid || !memcmp(&address.v6, &expected.v6, sizeof(expected.v6)));
	return valid;
}

/* Returns the code points, for the caller to free, or NULL for bad UTF-8. */
static wchar_t *decoded(const char *text)
{
	static locale_t utf8;
	wchar_t *wide = calloc(strlen(text) + 1, sizeof(*wide));
	bool valid;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	require(utf8);
	uselocale(utf8);
	valid = mbstowcs(wide, text, strlen(text)) != (size_t)-1;
	uselocale(LC_GLOBAL_LOCALE);
	/* glibc goes past the end of Unicode. */
	for (size_t i = 0; valid && wide[i]; i++)
		valid = wide[i] <= 0x10ffff;
	if (valid)
		return wide;
	free(wide);
	return NULL;
}

static bool check_alphabet(const char *text)
{
	char error[FASTRAND_ERROR_SIZE] = "", id[4 * 21 + 1];
	wchar_t *characters = decoded(text), *drawn;
	bool valid = characters && wcslen(characters) >= 2;
	struct fastrand_alphabet *alphabet;

	for (size_t i = 0; valid && characters[i]; i++)
		valid = !wcschr(characters + i + 1, characters[i]);
	require(!fastrand_alphabet_new(&alphabet, text, error, sizeof(error)) == valid);
	require(!*error == valid && !alphabet == !valid);
	if (valid) {
		require(fastrand_nanoid(id, sizeof(id), alphabet, 21) == (ssize_t)strlen(id));
		drawn = decoded(id);
		require(drawn && wcslen(drawn) == 21 && wcsspn(drawn, characters) == 21);
		free(drawn);
	}
	fastrand_alphabet_free(alphabet);
	free(characters);
	return valid;
}

static bool check_escape(const char *text)
{
	char once[48], twice[sizeof(once)];
	bool whole = text_escape(once, sizeof(once), text);
	wchar_t *wide = decoded(once);

	require(wide && (whole || TEXT_ESCAPED_SIZE(strlen(text) + 1) > sizeof(once)));
	for (size_t i = 0; wide[i]; i++)
		require(wide[i] >= ' ' && (wide[i] < 0x7f || wide[i] > 0x9f));
	require(text_escape(twice, sizeof(twice), once) && !strcmp(once, twice));
	free(wide);
	return whole && !strcmp(once, text);
}

static void require_same_source(const struct source_config *a, const struct source_config *b)
{
	require(!strcmp(a->name, b->name) && !strcmp(a->path, b->path));
	require(a->kind == b->kind && a->enabled == b->enabled);
	require(a->min_entropy == b->min_entropy && a->sample_bits == b->sample_bits);
}

static bool check_config(const char *text)
{
	static struct config config, again;
	struct config_error error;
	char *printed;
	size_t len;
	FILE *out;

	if (!config_parse(text, strlen(text), &config, &error)) {
		require(*error.cause && error.line <= strlen(text));
		return false;
	}
	out = open_memstream(&printed, &len);
	config_print(&config, out);
	fclose(out);
	require(config_parse(printed, len, &again, &error));
	free(printed);
	require(again.interval_ms == config.interval_ms && config.interval_ms);
	require(again.max_backoff_ms == config.max_backoff_ms && config.max_backoff_ms);
	require(again.source_count == config.source_count);
	for (size_t i = 0; i < config.source_count; i++) {
		const struct source_config *source = &config.sources[i];

		require_same_source(source, &again.sources[i]);
		require(source->min_entropy <= source->sample_bits * NANOBITS_PER_BIT);
		require(source->min_entropy &&
			(source->kind == SOURCE_FILE) == (*source->path == '/'));
	}
	return true;
}

#define DIGITS "0|1|7|9|15|16|000|"
#define LIMITS "18446744073709551615|18446744073709551616|9223372036854775808|9223372036854775809|"
#define LONG_NAME "/three-of-these-after-path=-are-as-long-as-any-line-is-let-to-be"
#define UTF8                                                                              \
	"a|b|-|\x7f|\xc2\x80|\xc3\xa9|\xe2\x82\xac|\xf0\x9f\x8e\xb2|\xf4\x8f\xbf\xbf|\n|" \
	"\xc0\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x82|"

const struct parser parsers[] = {
	{ "size", check_size, DIGITS LIMITS "K|m|G|E|Z|iB|B|b|-|.|.5|e1|" },
	{ "integer", check_integer, DIGITS LIMITS "-|+| |.|e|" },
	{ "hex", check_hex, DIGITS "0x|0X|a|F|fe|g|" },
	{ "duration", check_duration, DIGITS "18446744073709551617|.|+| |ms|s|min|H|d|days|" },
	{ "entropy", check_entropy, DIGITS "18446744073709551617|.|8|.001|999999999| |bit|s|" },
	{ "address", check_address,
	  "0|7|127.0.0.1|[::1]|127.0.0.1:|[::1]:|127.0.0.1:9|[::1]:6553|[|]|:|65535|65536|.|" },
	{ "alphabet", check_alphabet, UTF8 },
	{ "escape", check_escape, UTF8 "\\x|" },
	{ "config", check_config,
	  "[daemon]\n|interval = 90 s\n|max_backoff=1.5h\n|[source cpu]\n|[source hwrng]\n|"
	  "[source a]\npath = /a\n|[source 'b']\npath = \"/b\"\n|enabled = no\n|sample_bits = 1\n|"
	  "min_entropy = 0.5\n|\r\n|'|\"|#|;| |\t|\v|]|\xc2\xa0|\xef\xbb\xbf|\xff|" LONG_NAME
	  "|[source longest]\npath=" LONG_NAME LONG_NAME LONG_NAME "\n|" },
	{ NULL, NULL, NULL },
};

bool parser_check(const struct parser *parser, const uint8_t *data, size_t len)
{
	char *text = strndup((const char *)data, len);
	bool accepted;

	current_text = text;
	accepted = parser->check(text);
	free(text);
	return accepted;
}

size_t parser_insert_word(const struct parser *parser, uint8_t *data, size_t len, size_t room,
			  size_t at, uint32_t choice)
{
	const char *word = parser->words;
	size_t word_len;

	for (choice %= 251; choice; choice--) {
		word = strchr(word, '|') + 1;
		word = *word ? word : parser->words;
	}
	word_len = strcspn(word, "|");
	if (len + word_len > room)
		return len;
	memmove(data + at + word_len, data + at, len - at);
	memcpy(data + at, word, word_len);
	return len + word_len;
}
