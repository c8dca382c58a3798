// SPDX-License-Identifier: MIT
/*
 * When generators reseed. A small read that counts a reseed cannot have come from the buffer, so
 * these also show that buffered bytes are dropped. The caller restores the parameters, and has
 * stopped the test build's clock.
 */
#include <time.h>

#include "device.h"
#include "core/platform.h"

/* At any HZ. */
#define A_SECOND_OR_MORE 1000

#define assert_reseeds(cause, times, action)                                 \
	do {                                                                 \
		uint64_t before = counter("reseeds_" cause);                 \
		action;                                                      \
		assert_int_equal(counter("reseeds_" cause) - before, times); \
	} while (0)

static void read_times(int fd, size_t len, int times)
{
	while (times--)
		read_and_discard(fd, len);
}

/* With a limit of one request a seed, a small read reseeds if and only if it finds no buffer. */
static void assert_buffer_survives(int fd, bool survives)
{
	set_parameter("reseed_requests", "1");
	assert_reseeds("requests", !survives, read_and_discard(fd, 16));
}

CASE(by_time)
{
	int fd = open_primed(0);

	assert_reseeds("time", 0, read_and_discard(fd, 16));
	set_parameter("reseed_interval", "1");
	pass_ticks(A_SECOND_OR_MORE);
	assert_reseeds("time", 1, read_and_discard(fd, 16));
	assert_in_range(counter("last_reseed"), time(NULL) - 30, time(NULL));
}

CASE(once_a_tick_for_a_busy_reader)
{
	static const size_t lengths[] = { 1, 16, 500, 1281, 4 * KIB, 64 * KIB };
	int fd = open_primed(0);

	for (size_t i = 0; i < FR_ARRAY_SIZE(lengths); i++) {
		pass_ticks(1);
		assert_reseeds("time", 1, read_times(fd, lengths[i], lengths[i] > KIB ? 1 : 30));
		assert_reseeds("time", 0, read_times(fd, lengths[i], 20));
	}
}

CASE(not_for_lone_reads)
{
	int fd = open_primed(0);

	for (size_t len = 1; len <= KIB; len *= 2) {
		pass_ticks(1);
		assert_reseeds("time", 0, read_times(fd, len, len <= 16 ? 10 : 1));
	}
}

CASE(for_a_lone_read_after_a_feed)
{
	int fd = open_primed(0);

	assert_int_equal(write(open_control(), "entropy", 7), 7);
	pass_ticks(1);
	assert_reseeds("feed", 1, read_and_discard(fd, 16));
}

CASE(by_bytes)
{
	int fd = open_primed(0);

	set_parameter("reseed_bytes", "65536");
	assert_reseeds("bytes", 0, read_and_discard(fd, 60 * KIB));
	assert_reseeds("bytes", 16, read_and_discard(fd, MIB));
	set_parameter("reseed_bytes", "1000000");
	assert_buffer_survives(fd, false);
}

CASE(by_requests)
{
	int fd = open_primed(0);

	set_parameter("reseed_requests", "10");
	assert_reseeds("requests", 0, read_times(fd, 4 * KIB, 9));
	assert_reseeds("requests", 3, read_times(fd, 4 * KIB, 30));
	assert_buffer_survives(fd, false);
}

CASE(on_every_cpu_when_forced)
{
	int fd = open_node(O_RDONLY), control = open_control();
	int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);

	for (int round = 0; round < 2; round++) {
		uint64_t old = generation(), forced = counter("reseeds_forced");

		assert_return_code(ioctl(control, FASTRAND_IOC_RESEED), errno);
		assert_int_equal(generation(), old + 1);
		for (int cpu = 0; cpu < cpus; cpu++) {
			pin_to(cpu);
			read_times(fd, 16, 2);
		}
		/* In the first round a CPU may get its first seed. */
		if (round)
			assert_int_equal(counter("reseeds_forced") - forced, cpus);
	}
}

CASE(after_a_feed)
{
	int fd = open_primed(0);

	assert_int_equal(write(open_control(), "entropy", 7), 7);
	assert_reseeds("feed", 1, read_times(fd, 16, 2));
}

CASE(after_a_cpu_was_offline)
{
	int fd;

	need_two_cpus();
	fd = open_primed(1);
	pin_to(0);
	write_text("/sys/devices/system/cpu/cpu1/online", "0");
	write_text("/sys/devices/system/cpu/cpu1/online", "1");
	pin_to(1);
	assert_reseeds("hotplug", 1, read_times(fd, 16, 2));
}

CASE(not_for_an_ordinary_write)
{
	int fd = open_primed(0);
	uint64_t old = generation(), credit = read_number("/proc/sys/kernel/random/entropy_avail");

	assert_int_equal(write(fd, map_zeros(100001), 100001), 100001);
	assert_int_equal(generation(), old);
	assert_int_equal(read_number("/proc/sys/kernel/random/entropy_avail"), credit);
	assert_buffer_survives(fd, true);
}

CASE(before_every_request_by_parameter)
{
	int fd = open_primed(0);

	set_parameter("prediction_resistance", "1");
	assert_reseeds("prediction_resistance", 5, read_times(fd, 1, 5));
	assert_reseeds("prediction_resistance", 4, read_and_discard(fd, 64 * KIB));
}

CASE(before_every_request_of_one_file_at_no_cost_to_others)
{
	int other = open_primed(0), fd = open_node(O_RDONLY);
	__u32 flags = FASTRAND_FILE_PREDICTION_RESISTANCE;
	uint64_t old = generation();

	assert_return_code(ioctl(fd, FASTRAND_IOC_SET_FLAGS, &flags), errno);
	pass_ticks(1);
	assert_reseeds("prediction_resistance", 5, read_times(fd, 16, 5));
	assert_reseeds("prediction_resistance", 0, read_times(other, 16, 5));
	assert_int_equal(generation(), old);
	assert_buffer_survives(other, true);
}

CASE(prediction_resistance_does_not_prolong_the_buffer)
{
	int other = open_primed(0), fd = open_node(O_RDONLY);
	__u32 flags = FASTRAND_FILE_PREDICTION_RESISTANCE;

	assert_return_code(ioctl(fd, FASTRAND_IOC_SET_FLAGS, &flags), errno);
	pass_ticks(A_SECOND_OR_MORE);
	read_and_discard(fd, 16);
	set_parameter("reseed_interval", "1");
	assert_reseeds("time", 1, read_and_discard(other, 16));
}

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(by_time),
		cmocka_unit_test(once_a_tick_for_a_busy_reader),
		cmocka_unit_test(not_for_lone_reads),
		cmocka_unit_test(for_a_lone_read_after_a_feed),
		cmocka_unit_test(by_bytes),
		cmocka_unit_test(by_requests),
		cmocka_unit_test(on_every_cpu_when_forced),
		cmocka_unit_test(after_a_feed),
		cmocka_unit_test(after_a_cpu_was_offline),
		cmocka_unit_test(not_for_an_ordinary_write),
		cmocka_unit_test(before_every_request_by_parameter),
		cmocka_unit_test(before_every_request_of_one_file_at_no_cost_to_others),
		cmocka_unit_test(prediction_resistance_does_not_prolong_the_buffer),
	};

	return RUN_CASES(cases, argc, argv);
}
