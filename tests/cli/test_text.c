// SPDX-License-Identifier: MIT
#include "cli/text.h"
#include "tests/unit/harness.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

static void wide_encodings_are_named(void **state)
{
	(void)state;
	assert_string_equal(text_wide_encoding(BYTES("\xff\xfe")), "UTF-16LE");
	assert_string_equal(text_wide_encoding(BYTES("\xfe\xff\0x")), "UTF-16BE");
	assert_string_equal(text_wide_encoding(BYTES("\xff\xfe\0\0")), "UTF-32LE");
	assert_string_equal(text_wide_encoding(BYTES("\0\0\xfe\xff")), "UTF-32BE");
}

static void text_without_a_mark_is_not_wide(void **state)
{
	(void)state;
	assert_null(text_wide_encoding(BYTES("")));
	assert_null(text_wide_encoding(BYTES("\xff")));
	assert_null(text_wide_encoding(BYTES("x\0\n\0y\0\n\0")));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(wide_encodings_are_named),
		cmocka_unit_test(text_without_a_mark_is_not_wide),
	};

	return RUN_CASES(cases, argc, argv);
}
