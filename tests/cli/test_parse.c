// SPDX-License-Identifier: MIT
#include <string.h>

#include "cli/parse.h"
#include "tests/unit/harness.h"

static void assert_size(const char *text, uint64_t expected)
{
	uint64_t size = ~expected;
	const char *problem = parse_size(text, &size);

	if (problem || size != expected)
		fail_msg("'%s' gave %llu: %s", text, (unsigned long long)size,
			 problem ? problem : "no error");
}

static void assert_problem(const char *text, const char *problem, const char *cause)
{
	if (!problem || !strstr(problem, cause))
		fail_msg("'%s' gave \"%s\", not \"%s\"", text, problem ? problem : "", cause);
}

static void assert_bad_sizes(const char *cause, const char *const *texts)
{
	for (uint64_t size; *texts; texts++)
		assert_problem(*texts, parse_size(*texts, &size), cause);
}

static void assert_bad_integers(const char *cause, const char *const *texts)
{
	for (struct integer integer; *texts; texts++)
		assert_problem(*texts, parse_integer(*texts, &integer), cause);
}

#define TEXTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void sizes_follow_coreutils_in_any_case(void **state)
{
	uint64_t binary = 4, decimal = 4;

	(void)state;
	for (const char *prefix = "KkMmGgTtPpEe"; *prefix; prefix++) {
		if (*prefix < 'a') {
			binary *= 1024;
			decimal *= 1000;
		}
		assert_size((char[]){ '4', *prefix, 0 }, binary);
		assert_size((char[]){ '4', *prefix, 'i', 'B', 0 }, binary);
		assert_size((char[]){ '4', *prefix, 'I', 'b', 0 }, binary);
		assert_size((char[]){ '4', *prefix, 'B', 0 }, decimal);
		assert_size((char[]){ '4', *prefix, 'b', 0 }, decimal);
	}
	assert_size("0", 0);
	assert_size("010", 10);
	assert_size("16B", 16);
}

static void sizes_stop_at_64_bits(void **state)
{
	(void)state;
	assert_size("18446744073709551615", UINT64_MAX);
	assert_size("00000000000000000000000001", 1);
	assert_size("15E", UINT64_C(15) << 60);
	assert_size("18EB", UINT64_C(18000000000000000000));
	assert_size("0Q", 0);
	assert_bad_sizes("overflows",
			 TEXTS("18446744073709551616", "184467440737095516160", "16E", "19EB", "1Z",
			       "1YB", "1q", "18014398509481984K", "18446744073709551616K"));
}

static void bad_sizes_name_their_cause(void **state)
{
	(void)state;
	assert_bad_sizes("not a number", TEXTS("", "K", " 1", "+1", "-", "\xef\xbc\x91"));
	assert_bad_sizes("negative", TEXTS("-1", "-4K"));
	assert_bad_sizes("comma or a stray point", TEXTS("1,5G", "1,000", "1.", "1.2.3", "1e1.5"));
	assert_bad_sizes("group thousands", TEXTS("1.000", "2.500"));
	assert_bad_sizes("512", TEXTS("4b"));
	assert_bad_sizes("unknown unit",
			 TEXTS("4X", "4Ki", "4KiBs", "4KBB", "4 K", "4K ", "0x10", "1e+", "4iB"));
}

static void fractions_and_exponents_must_come_to_a_whole_number(void **state)
{
	(void)state;
	assert_size("1.5G", UINT64_C(3) << 29);
	assert_size("1.1GB", 1100000000);
	assert_size(".5K", 512);
	assert_size("2.0", 2);
	assert_size("1e6", 1000000);
	assert_size("2.5E+3", 2500);
	assert_size("1500e-2", 15);
	assert_size("1e3K", 1024000);
	assert_size("0.0009765625K", 1);
	assert_size("15.5E", UINT64_C(31) << 59);
	assert_size("1.8446744073709551615e19", UINT64_MAX);
	assert_size("0e99999999999999999999", 0);
	assert_bad_sizes("whole number", TEXTS("1.5", "1.1K", "1e-1", "1e-99999999999999999999"));
	assert_bad_sizes("overflows", TEXTS("2e19", "16.5E", "1e99999999999999999999"));
	assert_bad_sizes("too many digits", TEXTS("1.00000000000000000000001"));
}

static void assert_integer(const char *text, bool negative, uint64_t bits)
{
	struct integer integer;

	assert_null(parse_integer(text, &integer));
	assert_int_equal(integer.negative, negative);
	assert_int_equal(integer.bits, bits);
}

static void integers_cover_both_64_bit_ranges(void **state)
{
	(void)state;
	assert_integer("-0", false, 0);
	assert_integer("+017", false, 17);
	assert_integer("-1", true, UINT64_MAX);
	assert_integer("-9223372036854775808", true, UINT64_C(1) << 63);
	assert_integer("9223372036854775808", false, UINT64_C(1) << 63);
	assert_integer("18446744073709551615", false, UINT64_MAX);
	assert_bad_integers("overflows", TEXTS("-9223372036854775809", "18446744073709551616",
					       "-18446744073709551616"));
	assert_integer("-1e3", true, -UINT64_C(1000));
	assert_integer("1K", false, 1024);
	assert_bad_integers("not a number", TEXTS("", "-", "+", "--1", "+-1", " 1"));
	assert_bad_integers("unknown unit", TEXTS("0x1", "1 "));
	assert_bad_integers("whole number", TEXTS("-1.5"));
}

static void hex_takes_only_pairs_of_digits(void **state)
{
	uint8_t out[8];
	size_t len;

	(void)state;
	assert_null(parse_hex("0X00fF09aA", out, &len));
	assert_int_equal(len, 4);
	assert_memory_equal(out, "\x00\xff\x09\xaa", 4);
	assert_null(parse_hex("0x", out, &len));
	assert_int_equal(len, 0);
	assert_problem("abc", parse_hex("abc", out, &len), "odd");
	for (int c = 1; c < 256; c++) {
		char text[] = { '1', (char)c, 0 };

		assert_int_equal(!parse_hex(text, out, &len),
				 !!strchr("0123456789abcdefABCDEF", c));
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(sizes_follow_coreutils_in_any_case),
		cmocka_unit_test(sizes_stop_at_64_bits),
		cmocka_unit_test(bad_sizes_name_their_cause),
		cmocka_unit_test(fractions_and_exponents_must_come_to_a_whole_number),
		cmocka_unit_test(integers_cover_both_64_bit_ranges),
		cmocka_unit_test(hex_takes_only_pairs_of_digits),
	};

	return RUN_CASES(cases, argc, argv);
}
