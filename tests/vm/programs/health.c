// SPDX-License-Identifier: MIT
/* Self-tests on demand. The module must run AES on the test build's fake driver, freshly loaded. */
#include <time.h>

#include "device.h"

#define FAKE_DRIVER "/sys/module/fake_cipher/parameters/"

static void assert_verdict(const char *expected)
{
	int fd = open(FASTRAND_SYSFS_PATH "/selftest", O_RDONLY);
	char shown[16] = "";

	assert_true(read(fd, shown, sizeof(shown) - 1) > 0);
	close(fd);
	assert_string_equal(strtok(shown, "\n"), expected);
}

static uint64_t tested_at(void)
{
	return read_number(FASTRAND_SYSFS_PATH "/last_selftest");
}

/* So that a test now has another time than any before it. Returns the last one's. */
static uint64_t await_next_second(void)
{
	while ((uint64_t)time(NULL) <= tested_at())
		usleep(50000);
	return tested_at();
}

CASE(a_test_that_passes_is_dated_and_disturbs_no_reader)
{
	uint64_t loaded_at = await_next_second(), old = generation();

	assert_verdict("passed");
	assert_in_range(loaded_at, time(NULL) - 600, time(NULL));
	assert_return_code(ioctl(open_control(), FASTRAND_IOC_SELFTEST), errno);
	assert_verdict("passed");
	assert_in_range(tested_at(), loaded_at + 1, time(NULL));
	assert_int_equal(generation(), old);
}

CASE(a_test_that_cannot_run_gives_no_verdict)
{
	uint64_t before = await_next_second();

	write_text(FAKE_DRIVER "failing", "1");
	assert_int_equal(ioctl(open_control(), FASTRAND_IOC_SELFTEST), -1);
	assert_int_not_equal(errno, EBADMSG);
	write_text(FAKE_DRIVER "failing", "0");
	assert_verdict("passed");
	assert_int_equal(tested_at(), before);
	read_and_discard(open_node(O_RDONLY), 100000);
}

CASE(a_wrong_answer_ends_that_ciphers_output_for_good)
{
	int fd = open_primed(0), control = open_control();
	static const uint8_t zeros[8 * KIB];
	static uint8_t out[8 * KIB];

	write_text(FAKE_DRIVER "wrong", "1");
	assert_fails(ioctl(control, FASTRAND_IOC_SELFTEST), EBADMSG);
	write_text(FAKE_DRIVER "wrong", "0");
	for (int round = 0; round < 2; round++) {
		/* The first would have come from the buffer. */
		assert_fails(read(fd, out, 16), EIO);
		assert_fails(read(fd, out, sizeof(out)), EIO);
		assert_memory_equal(out, zeros, sizeof(out));
		assert_fails(ioctl(control, FASTRAND_IOC_SELFTEST), EBADMSG);
		assert_verdict("failed");
	}
	read_and_discard(open("/dev/fastrand-chacha20", O_RDONLY), 16);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_test_that_passes_is_dated_and_disturbs_no_reader),
		cmocka_unit_test(a_test_that_cannot_run_gives_no_verdict),
		cmocka_unit_test(a_wrong_answer_ends_that_ciphers_output_for_good),
	};

	return RUN_CASES(cases, argc, argv);
}
