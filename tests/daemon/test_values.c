// SPDX-License-Identifier: MIT
#include "tests/unit/harness.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/config/config.h"
#include "daemon/util.h"
#include "daemon/config/value.h"
#include "common/escape.h"

/* A value of 0 means that the text is refused. */
struct example {
	const char *text;
	uint64_t value;
};

static void check(const char *(*parse)(const char *, uint64_t *), const struct example *examples,
		  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint64_t value = 0;
		const char *problem = parse(examples[i].text, &value);

		if (value != examples[i].value || !problem != !!value)
			fail_msg("'%s' gave %ju, %s", examples[i].text, (uintmax_t)value,
				 problem ?: "accepted");
	}
}

static void durations(void **state)
{
	/* clang-format off */
	static const struct example examples[] = {
		{ "30", 30000 }, { "5min", 300000 }, { "5 MIN", 300000 }, { "5m", 300000 },
		{ "1.5h", 5400000 }, { "1h30min", 5400000 }, { "1 hour 2 seconds", 3602000 },
		{ ".25", 250 }, { "1ms", 1 }, { "7d", 604800000 }, { "010s", 10000 },
		{ "", 0 }, { "0", 0 }, { "0.1ms", 0 }, { "-1s", 0 }, { "7d 1ms", 0 }, { "s", 0 },
		{ "1,5h", 0 }, { "1h 30", 0 }, { "1 000", 0 }, { "1e3", 0 }, { "0x10", 0 },
		{ "5 months", 0 }, { "18446744073709551617", 0 }, { ".", 0 }, { "1.2.3s", 0 },
	};
	/* clang-format on */

	(void)state;
	check(value_parse_duration, examples, ARRAY_SIZE(examples));
}

static void entropies(void **state)
{
	/* clang-format off */
	static const struct example examples[] = {
		{ "8", 8000000000 }, { "0.5 bits", 500000000 }, { "1 Bit", 1000000000 },
		{ "0.017766579116465196", 17766579 }, { "0.001", 1000000 },
		{ "", 0 }, { "0", 0 }, { "0.0009", 0 }, { "8.000000001", 0 }, { "0,5", 0 },
		{ "nan", 0 }, { "50%", 0 }, { "1 byte", 0 }, { "18446744074", 0 },
	};
	/* clang-format on */

	(void)state;
	check(value_parse_entropy, examples, ARRAY_SIZE(examples));
}

static void formatted_values_parse_back(void **state)
{
	char text[VALUE_TEXT_SIZE];
	uint64_t seed = 1, value, parsed;

	(void)state;
	for (int i = 0; i < 10000; i++) {
		value = (1 + seeded_next(&seed) % 10000) * (i % 2 ? 1 : 60000);
		assert_null(value_parse_duration(value_format_duration(text, value), &parsed));
		assert_int_equal(parsed, value);
		value = 1000000 + seeded_next(&seed) % 7999000001;
		assert_null(value_parse_entropy(value_format_entropy(text, value), &parsed));
		assert_int_equal(parsed, value);
	}
}

static void addresses(void **state)
{
	static const char *const refused[] = {
		"",
		":",
		"80",
		":80",
		"[]:80",
		"[:80",
		"::1:80",
		"[::1]",
		"localhost:80",
		"127.0.0.1:65536",
		"127.0.0.1:-1",
		"127.0.0.1:8x",
	};
	union inet_address address;

	(void)state;
	assert_null(value_parse_address("127.0.0.1:9746", &address));
	assert_int_equal(address.any.sa_family, AF_INET);
	assert_int_equal(ntohl(address.v4.sin_addr.s_addr), INADDR_LOOPBACK);
	assert_int_equal(ntohs(address.v4.sin_port), 9746);
	assert_null(value_parse_address("[::1]:65535", &address));
	assert_true(IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr));
	assert_int_equal(ntohs(address.v6.sin6_port), 65535);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		assert_non_null(value_parse_address(refused[i], &address));
}

static void escaping_keeps_text_and_marks_the_rest(void **state)
{
	char out[64];

	(void)state;
	assert_true(text_escape(out, sizeof(out), "\"é€🎲\\"));
	assert_string_equal(out, "\"é€🎲\\");
	assert_true(text_escape(out, sizeof(out), "\n\x1b\xc0\x80\xed\xa0\x80\xc2\x85\xe2\x82"));
	assert_string_equal(out, "\\x0a\\x1b\\xc0\\x80\\xed\\xa0\\x80\\xc2\\x85\\xe2\\x82");
	assert_false(text_escape(out, 4, "a€"));
	assert_string_equal(out, "a");
}

static void any_bytes_escape_to_what_jansson_accepts(void **state)
{
	char in[8] = "", out[TEXT_ESCAPED_SIZE(sizeof(in))], again[sizeof(out)];
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 50000; i++) {
		json_t *string;

		seeded_fill(&seed, (uint8_t *)in, sizeof(in) - 1);
		assert_true(text_escape(out, sizeof(out), in));
		string = json_string(out);
		assert_non_null(string);
		json_decref(string);
		assert_true(text_escape(again, sizeof(again), out));
		assert_string_equal(again, out);
	}
}

static char *printed(const struct config *config)
{
	char *text;
	size_t len;
	FILE *out = open_memstream(&text, &len);

	config_print(config, out);
	fclose(out);
	return text;
}

static void damaged_files_are_refused_with_a_cause_or_print_back(void **state)
{
	static const char sample[] = "interval = 1min 5s\n[source a b]\r\npath = \"/x y\" # z\n"
				     "min_entropy: 0.5\n [source hwrng] ; c\nenabled = no\n";
	static const char damage[] = "[]=\"' \t\r\n#\0\xff\xc2\xa0.9";
	static struct config config;
	unsigned int accepted = 0;
	struct config_error error;
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 5000; i++) {
		size_t len = 1 + seeded_next(&seed) % (sizeof(sample) - 1);
		char *text = memcpy(malloc(len), sample, len), *first, *second;
		bool ok;

		text[seeded_next(&seed) % len] = damage[seeded_next(&seed) % sizeof(damage)];
		ok = config_parse(text, len, &config, &error);
		free(text);
		if (!ok) {
			assert_true(error.line && error.cause[0]);
			continue;
		}
		accepted++;
		first = printed(&config);
		if (!config_parse(first, strlen(first), &config, &error))
			fail_msg("%s in:\n%s", error.cause, first);
		second = printed(&config);
		assert_string_equal(first, second);
		free(first);
		free(second);
	}
	assert_in_range(accepted, 100, 4000);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(durations),
		cmocka_unit_test(entropies),
		cmocka_unit_test(formatted_values_parse_back),
		cmocka_unit_test(addresses),
		cmocka_unit_test(escaping_keeps_text_and_marks_the_rest),
		cmocka_unit_test(any_bytes_escape_to_what_jansson_accepts),
		cmocka_unit_test(damaged_files_are_refused_with_a_cause_or_print_back),
	};

	return RUN_CASES(cases, argc, argv);
}
